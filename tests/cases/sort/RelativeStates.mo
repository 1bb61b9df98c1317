model RelativeStates "The preferred speed is never differentiated in the model, and a reinit shows that it is the state"
  Real s1(start = 0, fixed = true), v1(start = 1, fixed = true), s2, v2;
  Real gap(start = 1, fixed = true, stateSelect = StateSelect.prefer);
  Real closing(start = 2, fixed = true, stateSelect = StateSelect.prefer);
equation
  der(s1) = v1;
  der(s2) = v2;
  der(v1) = 0;
  der(v2) = 0;
  gap = s2 - s1;
  closing = der(gap);
  when time > 0.5 then
    reinit(v1, 0);
  end when;
end RelativeStates;
// run: run
// always: gap = 1 + 2*time
// final: v2 = 2
