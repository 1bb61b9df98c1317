model Growth "Exponential growth"
  parameter Real r(unit = "1/s") = 0.1 "Growth rate";
  Real P(unit = "1", start = 100, fixed = true) "Population";
equation
  der(P) = r*P;
  annotation(experiment(StopTime = 30));
end Growth;

// run: run
// always: P = 100*exp(0.1*time)
// run: run --solver euler --interval 1
// tolerance: 1e-12
// always: P = 100*1.1^time
