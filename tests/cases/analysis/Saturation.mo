model Saturation "Relations follow the search: it starts at the limit, and ends off it"
  Real x(start = 0, fixed = true), u;
equation
  u = if 10*(5 - x) > 1 then 1 else 10*(5 - x);
  der(x) = u - 0.1;
end Saturation;
// run: steady --json
// json: equilibria[0].values.x = 4.99 within 1e-10
// json: equilibria[0].eigenvalues[0].re = -10
// run: linearize --at 1 --json
// json: A[0][0] = 0
// json: x0[0] = 0.9
