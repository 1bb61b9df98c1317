// run: check
// absent: unit-
model Idioms "A curve parameter, and the size of a polynomial's coefficients"
  parameter Real tau(unit = "s") = 1, a[2] = {tau, tau/tau}, size = sqrt(a*a);
  Real level(unit = "m") = time, rate(unit = "kg/s") = time;
  Real s;
equation
  if s > 0 then
    s = level + 1;
  else
    s = rate;
  end if;
end Idioms;
