model InductorCutSet "Three inductors meet in a star point, so only two currents are states"
  import Simcc.Electrical.*;
  ConstantVoltage source(V = 3);
  Resistor resistor(R = 3);
  Inductor feed(L = 1, i(fixed = true)), left(L = 3, i(fixed = true)), right(L = 6);
  Ground ground;
equation
  connect(source.p, resistor.p);
  connect(resistor.n, feed.p);
  connect(feed.n, left.p);
  connect(feed.n, right.p);
  connect(left.n, ground.p);
  connect(right.n, ground.p);
  connect(source.n, ground.p);
end InductorCutSet;
// run: run --stop 5
// always: feed.i = 1 - exp(-time)
// always: right.i = (1 - exp(-time))/3
// always: left.v = 2*exp(-time)
