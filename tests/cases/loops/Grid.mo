model Grid "One sparse loop of 900 unknowns between 30 stiff states, which start in the slowest mode"
  parameter Integer n = 30;
  constant Real pi = 3.141592653589793;
  parameter Real across = 2 - 2*cos(pi/(n + 1));
  parameter Real mu = log(1 + across/2 + sqrt(across + across^2/4));
  parameter Real rate = 1 - sinh(n*mu)/sinh((n + 1)*mu);
  Real u[n, n];
  Real x[n](start = {sin(pi*j/(n + 1)) for j in 1:n}, each fixed = true);
  Real error = x[7] - sin(pi*7/(n + 1))*exp(-rate*time);
equation
  for i in 1:n, j in 1:n loop
    4*u[i, j] = (if i > 1 then u[i - 1, j] else x[j]) + (if i < n then u[i + 1, j] else 0)
      + (if j > 1 then u[i, j - 1] else 0) + (if j < n then u[i, j + 1] else 0);
  end for;
  der(x) = u[1, :] - x;
end Grid;
// run: run --stop 20 --vars error --interval 1
// always: error = 0 within 1e-5
// run: run --stop 20 --vars error --interval 1 --solver rosenbrock
// always: error = 0 within 1e-5
