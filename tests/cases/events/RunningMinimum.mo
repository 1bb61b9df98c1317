model RunningMinimum "Two sides that move together drift apart by the solver's error, which is no chattering"
  Real x(start = 0, fixed = true), lag(start = 0, fixed = true);
  Real p = 1e4*(2 + cos(x)), lowest(start = 3e4, fixed = true);
equation
  der(x) = 1;
  der(lag) = 1e5*(x - lag);
  der(lowest) = if p < lowest then min(0, der(p)) else 0;
end RunningMinimum;
// run: run --stop 5 --solver cvode
// final: lowest = 1e4
// run: run --stop 5 --solver rosenbrock
// final: lowest = 1e4
