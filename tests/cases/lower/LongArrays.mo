model LongArrays "Elements share one shape, and a repeated sum is computed once"
  parameter Integer n = 2000;
  Real x[n](start = 1:n, each fixed = true);
  Real y[n] = 2*x .+ time;
equation
  der(x) = fill(sum(x)/n, n) - x;
end LongArrays;
// run: run --vars 'x[1],y[2000]' --interval 0.5
// always: x[1] = 1000.5 - 999.5*exp(-time)
// always: y[2000] = 2*(1000.5 + 999.5*exp(-time)) + time
