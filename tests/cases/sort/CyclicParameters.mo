// run: check
model CyclicParameters
  parameter Real a = b + 1; // error
  parameter Real b = 2*a;
  Real x = a;
end CyclicParameters;
