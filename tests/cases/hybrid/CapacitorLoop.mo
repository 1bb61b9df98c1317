model CapacitorLoop "A source and two capacitors form a loop, so the source's voltage is differentiated"
  import Simcc.Electrical.*;
  VoltageSource source(u = sin(time));
  Capacitor upper(C = 1), lower(C = 1, v(fixed = true));
  Resistor load(R = 0.5);
  Ground ground;
equation
  connect(source.p, upper.p);
  connect(upper.n, lower.p);
  connect(lower.p, load.p);
  connect(lower.n, ground.p);
  connect(load.n, ground.p);
  connect(source.n, ground.p);
end CapacitorLoop;
// The node's equation is 2*der(v) + 2*v = cos(time).
// run: run --stop 10
// always: lower.v = (cos(time) + sin(time) - exp(-time))/4
// always: upper.i = cos(time) - (cos(time) - sin(time) + exp(-time))/4
