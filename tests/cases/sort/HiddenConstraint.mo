model HiddenConstraint "Two coils in series with a floating pair of resistors: both node sums together say i1 = i2"
  Real i1(start = 0, fixed = true), i2, a, b, left, right;
equation
  der(i1) = 1 - left;
  der(i2) = right;
  i1 = a + b;
  a + b = i2;
  left - right = 4*a;
  left - right = 4*b;
end HiddenConstraint;
// run: run
// always: i2 = (1 - exp(-time))/2
// run: check --json
// json: states.count = 1
