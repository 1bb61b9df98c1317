model DerivativeOfExpression
  Real x(start = 1, fixed = true);
  Real y = der(x^2*sin(time));
equation
  der(x) = -x;
end DerivativeOfExpression;
// run: run
// always: y = exp(-2*time)*(cos(time) - 2*sin(time))
