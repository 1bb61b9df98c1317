model FlatStart "The Jacobian is zero at the start"
  Real x, y;
equation
  x*y = 2 + time;
  x^2 + y^2 = 5 + 2*time;
end FlatStart;
// run: run
// always: x*y = 2 + time within 1e-9
// always: abs(x - y) = 1 within 1e-9
