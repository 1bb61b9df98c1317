model MeanField "Each state feels the mean of all, which must not make the Jacobian dense"
  parameter Integer n = 20000;
  Real x[n](start = {2*i/(n + 1) for i in 1:n}, each fixed = true);
  Real mean = sum(x)/n;
equation
  for i in 1:n loop
    der(x[i]) = 1e6*(mean - x[i]) - mean;
  end for;
end MeanField;
// run: run --vars x[1] --interval 0.1 --stats
// from 0 to 1: x[1] = exp(-time) within 1e-4
// expect: cvode
