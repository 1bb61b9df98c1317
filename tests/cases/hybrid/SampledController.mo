model SampledController "A digital PI controller holds its output between samples"
  parameter Real period = 0.1;
  Real x(start = 0, fixed = true);
  discrete Real u(start = 0, fixed = true), integral(start = 0, fixed = true);
equation
  der(x) = u - x;
  when sample(0, period) then
    integral = pre(integral) + period*(1 - x);
    u = 2*(1 - x) + 3*integral;
  end when;
end SampledController;
// Reference: the exact recurrence x' = a*x + (1 - a)*u, with a = exp(-period).
// run: run --stop 3
// from 0 to 0.1: x = 2.3*(1 - exp(-time))
// before 0.1: u = 2.3
// at 0.1: x = 0.2188739385
// at 0.5: x = 0.7520435784
// at 1: x = 0.9866619607
// final: x = 1.0090001182
// run: run --stop 3 --interval 1.5
// final: x = 1.0090001182
