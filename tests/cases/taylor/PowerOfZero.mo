model PowerOfZero "A natural power has a series at zero, and a root has none"
  parameter Real n = 2;
  Real x(start = 0, fixed = true);
equation
  der(x) = 1 - x^n;
end PowerOfZero;
// run: run --solver taylor --tolerance 1e-12
// always: x = tanh(time) within 1e-10
// run: run --solver taylor -p n=0.5
// status: 3
// expect: has no Taylor series
