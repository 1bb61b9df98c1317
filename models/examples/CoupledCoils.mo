model CoupledCoils "Two equations that share their highest derivatives"
  parameter Real L(unit = "H") = 2;
  parameter Real M(unit = "H") = 1 "Mutual inductance";
  parameter Real R(unit = "Ohm") = 1;
  parameter Real V(unit = "V") = 1;
  Real i1(unit = "A", start = 0, fixed = true);
  Real i2(unit = "A", start = 0, fixed = true);
equation
  L*der(i1) + M*der(i2) + R*i1 = V;
  M*der(i1) + L*der(i2) + R*i2 = 0;
  annotation(experiment(StopTime = 15));
end CoupledCoils;

// run: run
// always: i1 + i2 = 1 - exp(-time/3)
// always: i1 - i2 = 1 - exp(-time)
