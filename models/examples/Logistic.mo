model Logistic "Growth that levels off at a carrying capacity"
  parameter Real r(unit = "1/s") = 0.5 "Growth rate";
  parameter Real K(unit = "1") = 1000 "Carrying capacity";
  Real P(unit = "1", start = 10, fixed = true, min = 0, max = 2*K) "Population";
equation
  der(P) = r*P*(1 - P/K);
  annotation(experiment(StopTime = 25));
end Logistic;

// run: run
// always: P = 1000/(1 + 99*exp(-0.5*time))
