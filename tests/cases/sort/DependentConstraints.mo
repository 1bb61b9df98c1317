model DependentConstraints "By structure any one of the four could be the state; by the numbers only c or d"
  Real a, b, c(start = 1), d;
equation
  a + b + c + d = time;
  a - b + c + d = 0;
  c + d = 2;
  der(c) - der(d) + der(a) + der(b) = -2*c;
end DependentConstraints;
// run: run
// always: b = time/2
// always: a = time/2 - 2
// always: c = 1.5*exp(-time) - 0.5
