model NoGround
  import Simcc.Electrical.*;
  ConstantVoltage source(V = 1);
  Resistor a(R = 1), b(R = 2), c(R = 3);
equation
  connect(source.p, a.p);
  connect(a.n, b.p);
  connect(a.n, c.p);
  connect(b.n, source.n);
  connect(c.n, source.n);
end NoGround;
// shell: simcc check "$CASE"
// status: 1
// expect: singular
// expect: such as a ground
