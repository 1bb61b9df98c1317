model Stiff "The problem of Prothero and Robinson, also between the steps"
  Real x(start = 0, fixed = true);
equation
  der(x) = -1e9*(x - sin(time)) + cos(time);
end Stiff;
// run: run --stop 10 --stats
// always: x = sin(time) within 2e-5
// expect: rosenbrock
// run: run --stop 10 --solver cvode
// always: x = sin(time) within 2e-5
