model Loops
  Real x, y, u(start = 1), w(start = 1);
equation
  x + (1 + time)*y = 3;
  x - y = 1;
  u^2 + w^2 = 2*(1 + time)^2;
  u*w = (1 + time)^2*cos(u - w) + (u - w);
end Loops;
// run: run
// always: y = 2/(2 + time) within 1e-12
// always: u = 1 + time
// run: show blocks
// expect: linear loop of 2 equations
// expect: nonlinear loop of 2 equations
