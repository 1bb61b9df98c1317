model Unset "A parameter without a value is not taken for zero"
  parameter Real k;
  Real x(start = 1, fixed = true);
equation
  der(x) = -k*x;
end Unset;
// shell: simcc build "$CASE" -o unset.fmu
// status: 2
// expect: an FMU needs a value for the parameter 'k'
// shell: simcc build "$CASE" -p k=2 -o unset.fmu
