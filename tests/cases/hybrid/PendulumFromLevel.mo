model PendulumFromLevel "Released where x cannot be a state, with second derivatives written out"
  Real x(start = 1), y(start = 0, fixed = true), F;
initial equation
  der(y) = 0;
equation
  der(der(x)) = -F*x;
  der(der(y)) = -F*y - 9.81;
  x^2 + y^2 = 1;
end PendulumFromLevel;
// Reference: the equation of the angle, by SciPy's DOP853 method at a tolerance of 1e-13.
// run: run --stop 10 --tolerance 1e-9
// at 1: x = -0.9862917511
// final: x = 0.2750874626
// always: F = -3*9.81*y within 1e-4
