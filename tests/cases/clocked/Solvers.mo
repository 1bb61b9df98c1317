model Solvers "MLS 16.8.2: each method gives its own growth factor for der(x) = -x"
  model Decay
    parameter String method;
    Real x(start = 1);
    Real y = hold(x);
  equation
    der(x) = -x + sample(0, Clock(Clock(1, 2), solverMethod = method));
  end Decay;
  Decay euler(method = "ExplicitEuler"), midpoint(method = "ExplicitMidPoint2"), rk4(method = "ExplicitRungeKutta4");
  Decay implicit(method = "ImplicitEuler"), trapezoid(method = "ImplicitTrapezoid"), exact(method = "External");
end Solvers;
// run: run --stop 1.2
// final: euler.y = 0.5^2
// final: midpoint.y = (1 - 0.5 + 0.5^2/2)^2
// final: rk4.y = (1 - 0.5 + 0.5^2/2 - 0.5^3/6 + 0.5^4/24)^2 within 1e-12
// final: implicit.y = 1/1.5^2
// final: trapezoid.y = (0.75/1.25)^2
// final: exact.y = exp(-1)
// run: run --stop 1.2 -p euler.x.start=4
// final: euler.y = 1
