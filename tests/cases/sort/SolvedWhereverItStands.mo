model SolvedWhereverItStands "Each unknown is inside an operation with one inverse"
  Real a, b, c, d, e;
equation
  2 = 4/(1 + d);
  exp(a) = 1 + time;
  log(2*b) = time;
  sqrt(c + 1) = 2 + time;
  3*e - time = e + a;
end SolvedWhereverItStands;
// run: run
// always: a = log(1 + time) within 1e-12
// always: b = exp(time)/2 within 1e-12
// always: c = (2 + time)^2 - 1 within 1e-12
// always: d = 1 within 1e-12
// always: e = (time + log(1 + time))/2 within 1e-12
// run: show blocks
// absent: loop
