model StateMachine "MLS 17: delayed transitions, a shared output, and a reset"
  inner Integer level(start = 0);
  block Up
    outer output Integer level;
    Integer visits(start = 0);
  equation
    level = previous(level) + 2;
    visits = previous(visits) + 1;
  end Up;
  block Down
    outer output Integer level;
  equation
    level = previous(level) - 1;
  end Down;
  Up up;
  Down down;
  Boolean rising = activeState(up);
  Real clocked = sample(time, Clock(1)) + level;
equation
  initialState(up);
  transition(up, down, level >= 6, immediate = false);
  transition(down, up, ticksInState() >= 2, immediate = false);
end StateMachine;
// run: run --stop 7 --interval 0.5
// at 2.5: level = 6
// at 3.5: rising = false
// at 4.5: level = 4
// at 4.5: up.visits = 3
// at 5.5: level = 6
// at 5.5: up.visits = 1
// at 6.5: level = 5
