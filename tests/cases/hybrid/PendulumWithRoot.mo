model PendulumWithRoot "The Cartesian pendulum, with its constraint written as a square root"
  parameter Real g = 9.81;
  Real x(start = 0, fixed = true), y(start = -1);
  Real vx(start = 7, fixed = true), vy, F;
equation
  der(x) = vx;
  der(y) = vy;
  der(vx) = -F*x;
  der(vy) = -F*y - g;
  sqrt(x^2 + y^2) = 1;
  annotation(experiment(StopTime = 100, Interval = 0.02));
end PendulumWithRoot;
// Reference: the equation of the angle, by SciPy's DOP853 method at a tolerance of 1e-13.
// run: run
// always: x^2 + y^2 = 1 within 1e-7
// always: (vx^2 + vy^2)/2 + 9.81*y = 14.69 within 0.03
// run: run --tolerance 1e-10
// always: (vx^2 + vy^2)/2 + 9.81*y = 14.69 within 1e-5
// at 10: x = -0.9157283467
// final: x = 0.1382894879 within 1e-3
