model RedundantStarts
  Real x(start = 1, fixed = true);
  Real y(start = 2, fixed = true);
equation
  der(x) = -x;
  y = 2*x;
end RedundantStarts;
// run: run
// always: y = 2*exp(-time)
// run: run -p y.start=3
// status: 3
// expect: RedundantStarts.mo:6
