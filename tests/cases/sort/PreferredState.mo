model PreferredState "MLS 4.8.7.1: a variable that is never differentiated can still be the state"
  Real energy;
  Real T(start = 2, stateSelect = StateSelect.prefer);
equation
  energy = T^3;
  der(energy) = 3;
end PreferredState;
// run: run
// always: T = (8 + 3*time)^(1/3)
// run: show blocks
// expect: states: T
// absent: loop
