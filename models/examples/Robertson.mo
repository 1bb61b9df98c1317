model Robertson "Three reactions whose rates differ by nine orders of magnitude"
  type Concentration = Real(unit = "mol/m3");
  parameter Real k1(unit = "1/s") = 0.04;
  parameter Real k2(unit = "m3/(mol.s)") = 3e7;
  parameter Real k3(unit = "m3/(mol.s)") = 1e4;
  Concentration a(start = 1, fixed = true);
  Concentration b(start = 0, fixed = true, nominal = 1e-5);
  Concentration c(start = 0, fixed = true);
equation
  der(a) = -k1*a + k3*b*c;
  der(b) = k1*a - k3*b*c - k2*b^2;
  der(c) = k2*b^2;
  annotation(experiment(StopTime = 40));
end Robertson;

// Reference: SciPy's Radau method at a tolerance of 1e-11.
// run: run
// final: a = 0.715827069
// final: b = 9.18553476e-6 within 1e-9
// run: run --stop 4e5
// at 4000: a = 0.183202258
// final: a = 4.93827452e-3 within 1e-5
// always: a + b + c = 1 within 1e-7
