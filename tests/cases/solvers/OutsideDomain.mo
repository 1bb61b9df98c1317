model OutsideDomain
  Real x(start = 1, fixed = true), y(start = 0, fixed = true);
  Real root;
equation
  der(x) = -1;
  root = sqrt(x);
  der(y) = 2*root;
end OutsideDomain;
// run: run --stop 2
// status: 3
// expect: OutsideDomain.mo:6:
// expect: error: at time 1
// expect: x = -
// run: run --stop 2 --solver cvode
// status: 3
// expect: OutsideDomain.mo:6:
