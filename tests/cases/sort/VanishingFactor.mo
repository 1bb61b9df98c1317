model VanishingFactor "The zero is a factor of a coefficient that varies"
  parameter Real c0 = 0;
  Real v(start = 0), c;
equation
  c = if v > 0.5 then c0*(1 + v^2) else c0;
  c*der(v) = time - v;
end VanishingFactor;
// run: run
// always: v = time
// run: run -p c0=1 --stop 0.9
// always: v = time - 1 + exp(-time)
