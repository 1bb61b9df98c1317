model Branches "steady --all finds the equilibria on each solution of a loop"
  Real x(start = 1, fixed = true, min = -10, max = 10);
  Real z(start = 2);
  parameter Real least = -5;
  Real w(start = 1, min = least);
equation
  z^2 = 6 - x;
  der(x) = z - x;
  w^2 = 4;
end Branches;
// run: steady --all --json -p least=0
// json: equilibria.count = 2
// json: equilibria[0].values.x = -3
// json: equilibria[1].values.x = 2
// run: steady --all --json
// json: equilibria.count = 4
// json: equilibria[0].values.w = -2
