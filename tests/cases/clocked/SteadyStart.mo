model SteadyStart "MLS 16.8.2: a discretized partition starts from its initial equations"
  Real x, u = sample(2 + time, Clock(Clock(1, 2), solverMethod = "ExplicitEuler"));
initial equation
  der(x) = 0;
equation
  der(x) = u - x;
end SteadyStart;
// run: run --stop 1.2 --interval 0.1
// at 0.7: x = 2
// at 1.1: x = 2.25
