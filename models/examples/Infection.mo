model Infection "An infection spreads by contact"
  parameter Real contact(unit = "1/s") = 0.05;
  Real healthy(unit = "1", start = 100, fixed = true);
  Real infected(unit = "1", start = 1, fixed = true);
  Real infections(unit = "1/s");
equation
  infections = contact*healthy*infected;
  der(healthy) = -infections;
  der(infected) = infections;
  annotation(experiment(StopTime = 2));
end Infection;

// run: run
// always: infected = 101/(1 + 100*exp(-5.05*time))
// always: healthy + infected = 101 within 1e-9
