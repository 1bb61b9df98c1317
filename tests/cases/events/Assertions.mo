model Assertions "An assertion is checked between output points too"
  Real x(start = 0, fixed = true);
equation
  der(x) = cos(time);
  assert(x < 0.5, "x is getting large", AssertionLevel.warning);
  assert(x < 0.9, "x is too large");
end Assertions;
// run: run --stop 3 --interval 3
// status: 3
// expect: warning: at time 0.52
// expect: Assertions.mo:6:
// expect: error: at time 1.1197
// expect: x is too large
