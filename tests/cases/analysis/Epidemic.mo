model Epidemic "Every state without infected is an equilibrium; the path decides which is reached"
  Real S(start = 0.99, fixed = true), I(start = 0.01, fixed = true), R(start = 0, fixed = true);
equation
  der(S) = -2*S*I;
  der(I) = 2*S*I - I;
  der(R) = I;
end Epidemic;
// run: steady --json
// json: equilibria[0].values.S = 0.99*exp(-2*equilibria[0].values.R) within 1e-5
// json: equilibria[0].values.S + equilibria[0].values.R = 1 within 1e-10
// json: equilibria[0].values.R >= 0.7
// json: equilibria[0].isolated = false
