// run: check --pedantic
model CyclicParameters
  parameter Real a[2] = {a[2] + 1, 2*a[1]}; // error: cyclic-binding
  Real x = a[1];
end CyclicParameters;
// run: run
// expect: warning
// always: x = -1
