model SharedDerivatives "A linear loop is solved, and holds where a tearing would divide by zero"
  parameter Real L = 2, M = 1, R = 1;
  input Real V(start = 1);
  output Real i1(start = 0, fixed = true);
  Real i2(start = 0, fixed = true);
equation
  L*der(i1) + M*der(i2) + R*i1 = V;
  M*der(i1) + L*der(i2) + R*i2 = 0;
end SharedDerivatives;
// run: show states
// expect: C = [1, 0]
// absent: 0 =
// shell: simcc show states "$CASE" > Shown.mo && simcc run Shown.mo
// always: i1 = 1 - (exp(-time/3) + exp(-time))/2
// shell: simcc run Shown.mo -p M=0
// always: i1 = 1 - exp(-time/2)
