model TwoMasses "A spring holds one mass to a wall; a spring and a damper hold a second mass to the first"
  parameter Real m(unit = "kg") = 1;
  parameter Real k(unit = "N/m") = 100;
  parameter Real b(unit = "N.s/m") = 10;
  Real x1(unit = "m", start = 0, fixed = true);
  Real x2(unit = "m", start = 0.1, fixed = true);
  Real v1(unit = "m/s", start = 0, fixed = true);
  Real v2(unit = "m/s", start = 0, fixed = true);
  Real link(unit = "N") "Tension between the masses";
equation
  v1 = der(x1);
  v2 = der(x2);
  link = k*(x2 - x1) + b*(v2 - v1);
  m*der(v1) + k*x1 = link;
  m*der(v2) + link = 0;
  annotation(experiment(StopTime = 5));
end TwoMasses;

// Reference: the matrix exponential, by SciPy.
// run: run --tolerance 1e-9
// tolerance: 1e-7
// at 0.25: x1 = 0.0205194
// at 0.25: v2 = -0.28539842
// at 1: x2 = 0.03465331
// at 3: x1 = 0.01205883
// at 3: v2 = 0.0279863
