model NestedMachines "MLS 17: immediate and synchronizing transitions, and an inner machine that starts over"
  block Idle end Idle;
  block Work
    Idle first, last;
  equation
    initialState(first);
    transition(first, last, timeInState() >= 2);
  end Work;
  Work work;
  Idle rest;
  Boolean resting = activeState(rest), finishing = activeState(work.last);
equation
  initialState(work);
  transition(work, rest, true, synchronize = true);
  transition(rest, work, sample(time, Clock(1)) > 4.5);
end NestedMachines;
// run: run --stop 8 --interval 0.5
// at 1.5: finishing = false
// at 2.5: finishing = true
// at 3.5: resting = true
// at 3.5: finishing = false
// at 5.5: resting = false
// at 6.5: finishing = false
// at 7.5: finishing = true
