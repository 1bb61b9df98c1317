model Seed "One case among a hundred billion grows on time, without a nominal value"
  Real infected(start = 1e-11, fixed = true), healthy(start = 1, fixed = true);
equation
  der(infected) = 25*infected*healthy;
  der(healthy) = -25*infected*healthy;
end Seed;
// run: run
// always: infected = 1/(1 + 1e11*exp(-25*time)) within 1e-3
// run: run --solver rosenbrock
// always: infected = 1/(1 + 1e11*exp(-25*time)) within 1e-3
// run: run --solver cvode
// always: infected = 1/(1 + 1e11*exp(-25*time)) within 5e-3
