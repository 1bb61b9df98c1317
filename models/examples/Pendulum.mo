model Pendulum "A pendulum in Cartesian coordinates swings over the top; its equations have index 3"
  parameter Real m(unit = "kg") = 1;
  parameter Real L(unit = "m") = 1;
  parameter Real g(unit = "m/s2") = 9.81;
  Real x(unit = "m", start = 0, fixed = true);
  Real y(unit = "m", start = -L);
  Real vx(unit = "m/s", start = 7, fixed = true);
  Real vy(unit = "m/s");
  Real F(unit = "N") "Tension in the rod";
  Real energy(unit = "J") = m*(vx^2 + vy^2)/2 + m*g*y;
equation
  der(x) = vx;
  der(y) = vy;
  m*der(vx) = -F*x/L;
  m*der(vy) = -F*y/L - m*g;
  x^2 + y^2 = L^2;
  annotation(experiment(StopTime = 100, Interval = 0.02));
end Pendulum;

// Reference: the equation of the angle, by SciPy's DOP853 method at a tolerance of 1e-13.
// run: run
// always: x^2 + y^2 = 1 within 1e-7
// always: energy = 14.69 within 0.03
// at 1: x = -0.9714943125
// run: run --tolerance 1e-10
// always: energy = 14.69 within 1e-5
// at 10: x = -0.9157283467
// final: x = 0.1382894879 within 1e-3
// final: y = 0.9903918505 within 1e-3
