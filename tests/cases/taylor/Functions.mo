model Functions "Each recurrence, against the antiderivative"
  parameter Real n = 2.5;
  Real u = 0.1 + time/2;
  Real x[12](each start = 0, each fixed = true);
equation
  der(x) = {sin(u), tan(u), exp(-u), log(u), 1/sqrt(u), u^n, asin(u), tanh(u), 2^u, (time - 0.5)^3, cosh(u), atan2(sin(time), cos(time))};
end Functions;
// run: run --solver taylor --tolerance 1e-13
// tolerance: 1e-11
// always: x[1] = 2*(cos(0.1) - cos(u))
// always: x[2] = 2*log(cos(0.1)/cos(u))
// always: x[3] = 2*(exp(-0.1) - exp(-u))
// always: x[4] = 2*(u*log(u) - u - 0.1*log(0.1) + 0.1)
// always: x[5] = 4*(sqrt(u) - sqrt(0.1))
// always: x[6] = 2*(u^3.5 - 0.1^3.5)/3.5
// always: x[7] = 2*(u*asin(u) + sqrt(1 - u^2) - 0.1*asin(0.1) - sqrt(0.99))
// always: x[8] = 2*log(cosh(u)/cosh(0.1))
// always: x[9] = 2*(2^u - 2^0.1)/log(2)
// always: x[10] = ((time - 0.5)^4 - 0.0625)/4
// always: x[11] = 2*(sinh(u) - sinh(0.1))
// always: x[12] = time^2/2
