model SecondOrder
  parameter Real m = 4, k = 20, b = 6;
  input Real F(start = 10);
  output Real x;
initial equation
  x = 1;
  der(der(x)) = 0;
equation
  m*der(der(x)) + b*der(x) + k*x = F;
end SecondOrder;
// run: show states
// expect: der(x) = der_x;
// expect: der(der_x) = (F - b*der_x - k*x)/m;
// expect: A = [0, 1; -k/m, -b/m]
// expect: B = [0; 1/m]
// shell: simcc show states "$CASE" > Shown.mo && simcc run Shown.mo
// at 0: der_x = -10/6
