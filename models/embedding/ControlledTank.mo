model ControlledTank "A tank whose inflow comes from another program"
  parameter Real A(unit = "m2") = 2 "Cross-section";
  parameter Real Rh(unit = "s/m2") = 5 "Resistance of the outlet";
  input Real inflow(unit = "m3/s", start = 0);
  output Real h(unit = "m", start = 0.5, fixed = true) "Level";
equation
  A*der(h) = inflow - h/Rh;
end ControlledTank;
// run: run --stop 10
// always: h = 0.5*exp(-time/10)
