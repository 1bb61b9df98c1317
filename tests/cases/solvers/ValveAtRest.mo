model ValveAtRest "Once the pressures are equal, steps do not go on swinging across the valve's steep middle"
  Real a(start = 2e5, fixed = true), b(start = 1e5, fixed = true);
  Real q = 1e4*(a - b)/((a - b)^2 + 1e-6)^0.25;
equation
  der(a) = -q;
  der(b) = q;
  annotation(experiment(StopTime = 100));
end ValveAtRest;
// run: run
// final: a = 1.5e5 within 1e-3
// final: q = 0 within 1
// shell: test $(simcc run "$CASE" --stats -o a.csv 2>&1 | awk '/^steps/ { print $2 }') -lt 5000
