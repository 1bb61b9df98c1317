model DrainingTank "A tank with an orifice, as in the tutorial"
  parameter Real A(unit = "m2", min = 0.01) = 1 "Cross-section";
  parameter Real c(unit = "m3/s", min = 0) = 0.02 "Outflow at the level h_ref";
  constant Real h_ref(unit = "m") = 1;
  input Real q_in(unit = "m3/s", start = 0.012) "Inflow";
  output Real h(unit = "m", start = 0.2, fixed = true, min = 0) "Level";
equation
  A*der(h) = q_in - c*sqrt(h/h_ref);
  annotation(experiment(StopTime = 600));
end DrainingTank;

// run: run -p q_in=0 --stop 40
// always: h = (sqrt(0.2) - 0.01*time)^2
// Reference: SciPy's least_squares around its DOP853 method.
// run: fit --data $ROOT/models/data/level.csv --free A,c --json
// json: parameters.A.value = 0.501074109 within 1e-6
// json: parameters.A.stderr = 1.37551151e-3 within 1e-7
// json: parameters.c.value = 0.0100017564 within 1e-9
// json: parameters.c.stderr = 4.80237421e-6 within 1e-9
// json: rms = 0.00398637235 within 1e-8
// expect: "exact"
