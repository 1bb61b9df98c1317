// run: check
model WrongBuiltins "MLS 3.7, 8.3 and 10.3"
  connector Pin
    Real v;
    flow Real i;
  end Pin;
  parameter Real p = 1;
  Pin pin;
  Real x = time;
  Real a = abs(true); // error: type-mismatch
  Real b = pre(2*x); // error: not-a-variable
  Real c = delay(x, x); // error: variability
  Real d = inStream(pin.v); // error: not-a-stream
  Real e = cardinality(x); // error: not-a-connector
  Real f[3] = cross({1, 2}, {1, 2, 3}); // error: type-mismatch
  Real g[2, 2] = [1, 2; 3]; // error: type-mismatch
  Real h[:] = 1:0:3; // error: zero-step
  Boolean i = sample(x, 1); // error: variability
  Boolean j = Connections.isRoot(pin.v); // error: not-overconstrained
equation
  when x > 1 then
    reinit(p, 0); // error: illegal-reinit
  end when;
  for k loop // error: no-range
    x = k;
  end for;
end WrongBuiltins;
