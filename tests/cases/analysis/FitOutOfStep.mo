model FitOutOfStep "From a wrong frequency, the nearest minimum only damps the oscillation away"
  parameter Real k = 4, b = 0.5;
  Real x(start = 1, fixed = true), v(start = -0.05, fixed = true);
equation
  der(x) = v;
  der(v) = -k*x - b*v;
end FitOutOfStep;
// shell: awk 'BEGIN { print "time,x"; for (t = 0; t < 30; t += 0.1) printf "%g,%.9f\n", t, exp(-t/20)*cos(5*t) }' > x.csv
// run: fit --data x.csv --free k,b --json
// json: parameters.k.value = 25.0025 within 1e-5
// json: parameters.b.value = 0.1 within 1e-6
// absent: warning
// run: fit --data x.csv --free b -p k=20
// expect: does not follow the data
