// run: check
// expect: the right side lacks a factor of unit m/s; in scope with that unit: v
// expect: N.s
// expect: E is J (line 11), m is kg (line 8), v is m/s (line 10)
// expect: the first part lacks a factor of unit 1/s
// run: check --units=warn
model Dimensions "Every slip is reported in one run, once"
  parameter Real m(unit = "kg") = 2, c(unit = "N/m") = 3, tau(unit = "s") = 1;
  parameter Real x0(unit = "m") = tau; // error: unit-mismatch
  Real v(unit = "m/s", start = x0, fixed = true); // error: unit-mismatch
  Real E(unit = "J"), F(unit = "N"), x(unit = "m", start = 0, fixed = true), y(unit = "m"), z(unit = "m");
  Real w(unit = "m", max = m); // error: unit-mismatch
  Real u[3](each unit = "m");
  Boolean far = x > v; // error: unit-mismatch
equation
  E = 0.5*m*v; // error: unit-mismatch
  F = m*v + c*x; // error: unit-mismatch
  der(x) = -x; // error: unit-mismatch
  m*der(v) = if far then F else E; // error: unit-mismatch
  y = max(x, v); // error: unit-mismatch
  z = x*exp(-time/x0); // error: unit-mismatch
  w = delay(x, x0); // error: unit-mismatch
  for i in 1:3 loop
    u[i] = i*v; // error: unit-mismatch
  end for;
  assert(mod(x, tau) >= 0, "negative"); // error: unit-mismatch
  when sample(0, m) then // error: unit-mismatch
    reinit(v, x); // error: unit-mismatch
  end when;
end Dimensions;
// run: check --units=off
// absent: unit-mismatch
