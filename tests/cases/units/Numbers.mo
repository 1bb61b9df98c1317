// run: check
// absent: error
// expect: 9.81 would need the unit m/s2
model Numbers "Numbers and time fit any unit as whole terms; a factor that is not plain only earns a warning"
  constant Real g = 9.81, tiny = 1e-9, none = 0;
  parameter Integer n = 7;
  parameter Real m(unit = "kg") = 1, R0(unit = "Ohm") = 1, T(unit = "K") = 1, kappa(unit = "1") = 1.4;
  parameter Real f(unit = "Hz") = 50;
  parameter Real w(unit = "rad/s") = f; // warning: unit-frequency
  Real v(unit = "m/s", start = 0, fixed = true);
  Real a(unit = "m") = 2*time + 15*(time - 2) + sin(time);
  Real b(unit = "N") = m*g + none*v + 0*T;
  Real c(unit = "N") = 9.81*m; // warning: unit-mismatch
  Real d(unit = "Ohm") = R0*(1 + 0.004*T); // warning: unit-mismatch
  Real e(unit = "kg") = n*m*v/(abs(v) + tiny);
  Real h(unit = "V") = 325*sin(w*time);
  Real i(unit = "J") = m^kappa;
  Real j = log(m); // warning: unit-mismatch
  Real k = sin(f*time); // warning: unit-frequency
  Real l = sin(2*3.1416*f*time);
  Real o(unit = "m") = v*(time - 1)*sign(m)*floor(T);
equation
  der(v) = -9.81;
end Numbers;
// run: check --units=strict
// status: 1
