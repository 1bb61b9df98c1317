model PlugFlow "MLS 3.7.4.2: what flowed in comes out at the far end, and at the near one once the flow turns"
  Real x(start = 0, fixed = true);
  Real left, right;
  Boolean forward = time < 2;
equation
  der(x) = if forward then 1 else -1;
  (left, right) = spatialDistribution(sin(3*time), 5, x, forward, {0, 1}, {0, 2});
end PlugFlow;
// run: run --stop 3.5
// from 0 to 1: right = 2*(1 - time)
// from 1 to 2: right = sin(3*(time - 1))
// from 2 to 2.99: left = sin(3*(4 - time))
// from 3.01 to 3.5: left = 5
