model Delayed "A delay has infinitely many modes"
  Real x(start = 1, fixed = true);
equation
  der(x) = -delay(x, 2);
end Delayed;
// run: linearize
// status: 4
// run: steady
// status: 4
