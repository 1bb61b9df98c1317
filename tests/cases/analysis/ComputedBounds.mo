model ComputedBounds "steady --all keeps within bounds that are computed from parameters"
  parameter Real k = 1;
  Real x(start = 0.2, fixed = true, min = -0.5*k, max = 2*k);
equation
  der(x) = sin(3*x);
end ComputedBounds;
// run: steady --all --json
// json: equilibria.count = 2
// run: steady --all --json -p k=0.4
// json: equilibria.count = 1
