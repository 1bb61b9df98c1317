model NoMode "From t = 0.5 on, each value of the Boolean implies the other"
  Boolean high(start = true);
  Real x;
equation
  x = if high then 0.5 - time else 1;
  high = x > 0;
end NoMode;
// run: run
// status: 3
// expect: no values of the discrete variables in this algebraic loop agree
// final: time = 0.5 within 1e-6
