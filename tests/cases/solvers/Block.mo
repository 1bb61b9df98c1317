model Block "A three-dimensional grid, too large to factor quickly, driven in its slowest mode"
  parameter Integer n = 20;
  constant Real pi = 3.141592653589793;
  parameter Real k = 1e6, rate = 6*k*(1 - cos(pi/(n + 1)));
  parameter Real shape[n] = {sin(pi*i/(n + 1)) for i in 1:n};
  Real T[n, n, n](each start = 0, each fixed = true);
  Real y = T[3, 9, 14]/(shape[3]*shape[9]*shape[14]);
equation
  for i in 1:n, j in 1:n, l in 1:n loop
    der(T[i, j, l]) = k*((if i > 1 then T[i - 1, j, l] else 0) + (if i < n then T[i + 1, j, l] else 0)
      + (if j > 1 then T[i, j - 1, l] else 0) + (if j < n then T[i, j + 1, l] else 0)
      + (if l > 1 then T[i, j, l - 1] else 0) + (if l < n then T[i, j, l + 1] else 0) - 6*T[i, j, l])
      + shape[i]*shape[j]*shape[l]*(rate*sin(time) + cos(time));
  end for;
end Block;
// run: run --vars y --interval 0.1
// always: y = sin(time) within 2e-5
