model FitBounds "Bounds, dependent parameters, initial equations, and experiments with their own settings"
  parameter Real tau(min = 0.1, max = tau_max) = 1, tau_max = 10, gain = 1, scale = 1;
  parameter Real rate = 1/tau;
  Real x;
initial equation
  x = gain*scale;
equation
  der(x) = -rate*x;
end FitBounds;
// The data are 3*scale*exp(-time/2).
// shell: awk 'BEGIN { print "time,x"; for (t = 0; t < 9; t++) printf "%d,%.12f\n", t, 3*exp(-t/2) }' > one.csv
// shell: awk 'BEGIN { print "time,x,scale"; for (t = 0; t < 5; t++) printf "%d,%.12f,2\n", t, 6*exp(-t/2) }' > two.csv
// run: fit --data one.csv --data two.csv --free tau,gain --json
// json: parameters.tau.value = 2 within 1e-6
// json: parameters.gain.value = 3 within 1e-6
// json: measurements = 14
// run: fit --data one.csv --free tau,gain -p tau=10 --json
// json: parameters.tau.value = 2 within 1e-6
// With tau held at 1, the best gain is a ratio of two geometric series.
// run: fit --data one.csv --free tau,gain -p tau=0.5 -p tau_max=1 --json
// json: parameters.tau.value = 1 within 0
// json: parameters.gain.value = 3*(1 - exp(-13.5))/(1 - exp(-1.5))*(1 - exp(-2))/(1 - exp(-18)) within 1e-6
// expect: 'tau' is at its max
