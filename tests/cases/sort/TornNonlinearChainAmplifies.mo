model TornNonlinearChainAmplifies "A nonlinear ring that amplifies later is mended while it can be, and then refused"
  constant Integer n = 40;
  Real a(start = 0, fixed = true), u[n];
equation
  der(a) = 1;
  for i in 1:n - 1 loop
    a*u[i] - u[i + 1] + 0.001*u[1] = 1/3;
  end for;
  a*u[n] - u[1] + 0.001*(u[1] + sin(u[1] - u[2])) = 1/3;
end TornNonlinearChainAmplifies;
// run: run --stop 0.1 -p a.start=1.9 --tolerance 1e-9
// tolerance: 1e-9
// always: u[40] = 1/(3*(a - 0.999))
// run: run --stop 3 -p a.start=2
// status: 3
// expect: rounding errors grow along them
