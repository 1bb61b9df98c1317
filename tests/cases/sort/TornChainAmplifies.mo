model TornChainAmplifies "A ring that is harmless at the start and amplifies later gives no wrong result"
  constant Integer n = 60;
  Real a(start = 0, fixed = true), u[n];
equation
  der(a) = 3;
  for i in 1:n loop
    a*u[i] - u[1 + mod(i, n)] + 0.001*u[1] = 1/3;
  end for;
end TornChainAmplifies;
// run: run --stop 1 -p a.start=2
// status: 3
// expect: rounding errors grow along them
