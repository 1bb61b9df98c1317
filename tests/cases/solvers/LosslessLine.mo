model LosslessLine "The slowest standing wave of a lossless line does not stir up the fastest"
  constant Integer n = 200;
  constant Real k = 3.141592653589793/(n + 1), w = 2*sin(k/2);
  Real x[n](start = {sin(k*i) for i in 1:n}, each fixed = true), v[n](each start = 0, each fixed = true);
  Real ripple = x[99] - 2*x[100] + x[101] + w^2*x[100] "Zero for that wave";
equation
  der(x) = v;
  der(v) = cat(1, {0}, x[1:n - 1]) - 2*x + cat(1, x[2:n], {0});
end LosslessLine;
// run: run --stop 25000 --tolerance 1e-8 --vars ripple
// always: ripple = 0 within 8e-7
