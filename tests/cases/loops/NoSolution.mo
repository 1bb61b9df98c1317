model NoSolution "The root vanishes at t = 1"
  Real x(start = 1);
equation
  x^2 + exp(x) - x + time = 2;
end NoSolution;
// run: run --stop 2
// status: 3
// expect: NoSolution.mo:4:
// expect: the algebraic loop for x does not converge
// expect: x started at
// expect: the residual of
// final: time = 1 within 0.01
