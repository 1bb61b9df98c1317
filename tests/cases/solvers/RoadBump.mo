model RoadBump "A pulse that a state runs into is not stepped over, though nothing foretells it"
  parameter Real speed = 1;
  Real position(start = 0, fixed = true), ramp(start = 0, fixed = true), bell(start = 0, fixed = true);
equation
  der(position) = speed;
  der(ramp) = max(0, 1 - abs(position - 53.3)/2);
  der(bell) = exp(-((position - 81.7)/0.5)^2);
  annotation(experiment(StopTime = 100));
end RoadBump;
// run: run
// tolerance: 1e-3
// final: ramp = 2
// final: bell = sqrt(pi)/2
// run: run --solver cvode
// tolerance: 1e-3
// final: ramp = 2
// final: bell = sqrt(pi)/2
