model FunctionalArguments "MLS 12.4.2: functions as arguments, bound, passed on and differentiated"
  partial function Integrand
    input Real x;
    output Real y;
  end Integrand;
  function line
    extends Integrand;
    input Real coefficients[:];
  algorithm
    y := coefficients[1] + coefficients[2]*x;
  end line;
  function squared
    extends Integrand;
    input Integrand f;
  algorithm
    y := f(x)^2;
  end squared;
  function simpson
    input Integrand f;
    input Real a, b;
    input Integer depth = 2;
    output Real area;
  algorithm
    area := if depth == 0 then (b - a)/6*(f(a) + 4*f((a + b)/2) + f(b))
      else simpson(f, a, (a + b)/2, depth - 1) + simpson(f, (a + b)/2, b, depth - 1);
  end simpson;
  Real area = simpson(function squared(f = function line(coefficients = {0, time})), 0, 3);
  Real rate = der(area);
end FunctionalArguments;
// run: run
// always: area = 9*time^2 within 1e-12
// always: rate = 18*time within 1e-12
