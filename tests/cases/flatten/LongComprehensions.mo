model LongComprehensions "MLS 10.4.1: a long comprehension stays one expression, also as a modifier"
  model Cell
    parameter Real k;
    Real y = k;
  end Cell;
  parameter Integer n = 500;
  parameter Real w[n] = {i/n for i in 1:n};
  Cell cells[n](k = {2*w[n + 1 - i] for i in 1:n});
  Real shifted[n] = {if i == 1 then 0 else cells[i - 1].y for i in 1:n};
  Real squares = sum(i^2 for i in 1:n);
  Real growing = sum(sum(w[1:i]) for i in 1:100);
end LongComprehensions;
// run: run
// final: cells[500].y = 2/500
// final: shifted[1] = 0
// final: shifted[2] = 2
// final: squares = 500*501*1001/6
// final: growing = 100*101*102/6/500
// run: show flat
// expect: for i in
