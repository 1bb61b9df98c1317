model DormantOscillation "A stray resonance far above the motion is stepped across, and not stirred up first"
  parameter Real w = 1e7;
  Real x(start = 1, fixed = true), v(start = 0, fixed = true), u(start = 1, fixed = true), du(start = 0, fixed = true);
  Real lags[20](each start = 1, each fixed = true);
equation
  der(u) = du;
  der(du) = -u;
  der(x) = w*v;
  der(v) = w*(u - x) - 1e-3*v;
  der(lags) = -lags;
end DormantOscillation;
// run: run --stop 10 --stats
// always: x = cos(time) within 2e-4
// rows: 501
// expect: cvode
// shell: simcc run $CASE --stop 10 --stats -o x.csv 2>&1 | awk '$1 == "steps" { exit $2 > 2000 }'
