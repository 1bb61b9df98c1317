model Nonlinear "Far from its start, Newton's full step overflows for the diode and diverges for the arc tangent"
  Real v(start = 0), i;
  Real a(start = 10);
  Real x(start = 1, fixed = true), y(start = 1);
equation
  i = 1e-14*(exp(v/0.025) - 1);
  v + 1000*i = 100*cos(20*time);
  atan(a - time) + 1e-3*(a - time) = 0;
  y + y^3 = x + x^3;
  der(x) = -1000*(y - cos(time)) - sin(time);
end Nonlinear;
// run: run
// always: v + 1e-11*(exp(v/0.025) - 1) = 100*cos(20*time) within 1e-6
// always: a = time within 1e-9
// always: x = cos(time) within 1e-5
// run: run --solver cvode
// always: x = cos(time) within 1e-5
