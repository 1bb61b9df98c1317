model Unsettled
  Boolean flag(start = false, fixed = true);
equation
  flag = time > 0.5 and not pre(flag);
end Unsettled;
// run: run
// status: 3
// expect: at time 0.5: the event iteration does not settle
// expect: flag changes from
