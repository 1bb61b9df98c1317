model TinyScale "Picocoulombs without a nominal value are still resolved"
  Real q(start = 1e-12, fixed = true);
equation
  der(q) = -5*q;
end TinyScale;
// run: run
// always: q*1e12 = exp(-5*time) within 1e-5
// run: run --solver cvode
// always: q*1e12 = exp(-5*time) within 1e-4
