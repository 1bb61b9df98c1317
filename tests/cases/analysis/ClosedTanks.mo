model ClosedTanks "The volume is conserved, unless there is an inflow"
  parameter Real inflow = 0;
  Real h1(start = 3, fixed = true), h2(start = 1, fixed = true), q;
equation
  q = (h1 - h2) + (h1 - h2)^3;
  der(h1) = inflow - q;
  3*der(h2) = q;
end ClosedTanks;
// run: steady --json
// json: equilibria[0].values.h1 = 1.5 within 1e-10
// json: equilibria[0].conserved = 1
// json: equilibria[0].stable = true
// run: steady -p inflow=0.01
// status: 3
// expect: found no equilibrium
// run: run --init steady -p inflow=0.01
// status: 3
