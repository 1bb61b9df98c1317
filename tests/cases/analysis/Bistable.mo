model Bistable
  Real x(start = 0.01, fixed = true, min = -1, max = 2);
  Real v(start = 0, fixed = true);
equation
  der(x) = v;
  der(v) = x - x^3 - 2*v;
end Bistable;
// run: steady --json
// json: equilibria[0].values.x = 1 within 1e-12
// run: steady --json -p x.start=-0.01
// json: equilibria[0].values.x = -1 within 1e-12
// run: steady --all --json
// json: equilibria.count = 3
// json: equilibria[0].values.x = -1 within 1e-12
// json: equilibria[1].stable = false
// json: equilibria[1].eigenvalues[0].re = sqrt(2) - 1 within 1e-12
// json: equilibria[2].stable = true
