model Noise "A condition that only rounding errors decide must not hold up the run"
  Real x(start = 0.1, fixed = true);
  Real zero = sin(x)^2 + cos(x)^2 - 1;
  Real y = if zero > 0 then zero else -zero;
equation
  der(x) = 1 + y;
end Noise;
// run: run --stop 100
// final: x = 100.1 within 1e-9
