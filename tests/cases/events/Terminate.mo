model Terminate "terminate() ends the run with status 0, and terminal() is then true"
  Real x(start = 1, fixed = true);
  discrete Real last(start = 0, fixed = true);
equation
  der(x) = -x;
  when x < 0.5 then
    terminate("half is gone");
  end when;
  when terminal() then
    last = time;
  end when;
end Terminate;
// run: run --stop 5
// final: time = log(2) within 1e-6
// final: last = log(2) within 1e-6
// expect: half is gone
