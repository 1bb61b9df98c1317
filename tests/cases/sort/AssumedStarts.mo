// run: run
model AssumedStarts
  Real x(start = 3); // note: assumed-start
  Real y;
initial equation
  x + y = 5;
equation
  der(x) = -x;
  der(y) = -y;
end AssumedStarts;
// always: x = 3*exp(-time)
// always: y = 2*exp(-time)
