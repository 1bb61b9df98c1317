package AllCoupled "Where every state acts on every other through a sum or a loop, the search stays sparse"
  model Mixing "Conserves the sum"
    parameter Integer n = 5000;
    Real x[n](start = {i/n for i in 1:n}, each fixed = true), mean = sum(x)/n;
  equation
    der(x) = fill(mean, n) - x;
  end Mixing;

  model Star "Through one node, with a cubic loss"
    parameter Integer n = 4000;
    Real x[n](each start = 0, each fixed = true), flows[n], node;
  equation
    flows = fill(node, n) - x;
    node = 8 - 2*sum(flows)/n;
    der(x) = flows - x.^3/4;
  end Star;

  model Line "Through a chain of resistors; conserves the charge"
    parameter Integer n = 4000;
    Real x[n](start = {if i == 1 then n else 0 for i in 1:n}, each fixed = true), u[n];
  equation
    for i in 1:n loop
      u[i] - x[i] = 1000*((if i > 1 then u[i - 1] - u[i] else 0) + (if i < n then u[i + 1] - u[i] else 0));
    end for;
    der(x) = u - x;
  end Line;
end AllCoupled;
// run: steady AllCoupled.Mixing --json --vars x[7]
// json: equilibria[0].conserved = 1
// run: steady AllCoupled.Mixing --vars x[7]
// expect: x[7] = 0.5001
// run: steady AllCoupled.Mixing -p n=400 --vars x[7]
// expect: Equilibrium: stable
// run: steady AllCoupled.Star --vars x[7],node
// expect: x[7] = 2
// expect: node = 4
// run: steady AllCoupled.Line --json --vars x[3000]
// json: equilibria[0].conserved = 1
// run: run AllCoupled.Line --init steady --vars x[3000]
// always: x[3000] = 1 within 1e-6
