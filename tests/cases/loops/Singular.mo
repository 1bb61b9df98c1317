model Singular "Only differences of potentials appear, as in a circuit without a ground"
  parameter Real r = 2;
  parameter Real leak = 0;
  Real a, b, c;
equation
  (a - b)/r + (a - c)/r = 1;
  (b - a)/r + (b - c)/r = -1 + leak;
  (c - a)/r + (c - b)/r = 0;
end Singular;
// run: run
// status: 3
// expect: are singular: they have many solutions
// run: run -p leak=1
// status: 3
// expect: are singular: they contradict each other
