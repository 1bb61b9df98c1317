model LimitCycle "The model never settles, yet it has an equilibrium"
  Real x(start = 2, fixed = true), y(start = 1, fixed = true);
equation
  der(x) = y;
  der(y) = (1 - x^2)*y - x + 0.5;
end LimitCycle;
// run: steady --json
// json: equilibria[0].values.x = 0.5 within 1e-10
// json: equilibria[0].eigenvalues[0].re = 0.375 within 1e-10
// json: equilibria[0].stable = false
