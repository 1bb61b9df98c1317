model LeakingJar "A jar loses a tenth of its contents per unit of time"
  parameter Real rate(unit = "1/s") = 0.1;
  Real contents(unit = "kg", start = 40, fixed = true);
  Real leak(unit = "kg/s");
equation
  leak = rate*contents;
  der(contents) = -leak;
  annotation(experiment(StopTime = 40));
end LeakingJar;

// run: run
// always: contents = 40*exp(-0.1*time)
// run: run --solver euler --interval 1
// tolerance: 1e-12
// always: contents = 40*0.9^time
