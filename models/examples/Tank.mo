model Tank "A tank fills until its outflow equals its inflow"
  parameter Real A(unit = "m2") = 2 "Cross-section";
  parameter Real Rh(unit = "s/m2") = 5 "Resistance of the outlet";
  parameter Real q_in(unit = "m3/s") = 0.4 "Inflow";
  Real h(unit = "m", start = 0.5, fixed = true) "Level";
  Real q_out(unit = "m3/s") "Outflow";
equation
  A*der(h) = q_in - q_out;
  Rh*q_out = h;
  annotation(experiment(StopTime = 60));
end Tank;

// run: run
// always: h = 2 - 1.5*exp(-time/10)
// always: q_out = h/5
// rows: 501
// run: run -p Rh=10 -p 'h.start=100 cm' --stop 2min
// always: h = 4 - 3*exp(-time/20)
// final: time = 120
