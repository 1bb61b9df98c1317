model PulseTrain "No half wave is stepped over, though the default longest step is a whole number of periods"
  Real mean(start = 0, fixed = true);
equation
  der(mean) = max(0, sin(100*3.141592653589793*time))/20;
  annotation(experiment(StopTime = 20));
end PulseTrain;
// run: run
// final: mean = 1/pi within 2e-4
// run: run --solver cvode
// final: mean = 1/pi within 1e-3
