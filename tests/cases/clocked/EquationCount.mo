model EquationCount "Helper variables of clocks do not count"
  Real x(start = 1, fixed = true);
  Real integral(start = 0), measured;
equation
  der(x) = -x + hold(integral);
  measured = sample(x, Clock(0.1));
  integral = previous(integral) - interval()*measured;
end EquationCount;
// run: check --json
// json: equations = 3
