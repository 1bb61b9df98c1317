model BlowUp "x = 1 / (1 - t)"
  Real x(start = 1, fixed = true);
equation
  der(x) = x^2;
end BlowUp;
// run: run --stop 2
// status: 3
// expect: BlowUp.mo:4:
// expect: the solution blows up: x is
// final: time = 1 within 0.01
// run: run --stop 2 --solver cvode
// status: 3
// expect: the solution blows up: x is
// run: run --stop 2 --solver euler
// status: 3
// expect: der(x) is infinite
