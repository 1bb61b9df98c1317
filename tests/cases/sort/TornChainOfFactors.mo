model TornChainOfFactors "A ring of varying factors is cut, whatever they are at the start"
  constant Integer n = 60;
  Real a(start = 0, fixed = true), u[n];
equation
  der(a) = 3;
  for i in 1:n loop
    a*u[i] - u[1 + mod(i, n)] = 1/3;
  end for;
end TornChainOfFactors;
// run: run --stop 1 -p a.start=2
// always: u[30] = 1/(3*(a - 1)) within 1e-8
