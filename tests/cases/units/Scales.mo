// run: check
// expect: multiply the first part by 1000
// expect: multiply the value by 3.6 instead
model Scales "A conversion is right, missing or upside down"
  constant Real pi = 3.141592653589793;
  parameter Real x(unit = "m") = 1, d(unit = "km") = 1, v(unit = "m/s") = 1, slope(unit = "deg") = 1;
  parameter Real f(unit = "Hz") = 50, P(unit = "W") = 1, span(unit = "s") = 1, share(unit = "%") = 5;
  parameter Real a(unit = "m") = d + x; // error: unit-scale
  parameter Real b(unit = "km") = d + x/1000;
  parameter Real c(unit = "km/h") = 3.6*v;
  parameter Real e(unit = "km/h") = v/3.6; // error: unit-scale
  parameter Real g(unit = "km") = x/2; // error: unit-scale
  parameter Real h(unit = "km") = x/100; // warning: unit-scale
  parameter Real i(unit = "m") = x*sin(slope*pi/180);
  parameter Real j(unit = "m") = x*sin(slope); // error: unit-scale
  parameter Real k(unit = "deg") = asin(x/a); // error: unit-scale
  parameter Real l(unit = "deg") = 57.3*atan2(x, a);
  parameter Real n(unit = "rev/min") = 60*f;
  parameter Real o(unit = "kW.h") = 0.9*P*span/(1000*60^2);
  parameter Real p(unit = "m") = x*share/100;
  parameter Real q(unit = "cm2") = (100*x)^2;
  parameter Real r(unit = "m") = x*share; // error: unit-scale
end Scales;
