model AlwaysGivesWay "x and vx cannot describe a pendulum as it passes the level"
  Real x(start = 0, fixed = true, stateSelect = StateSelect.always), y(start = -1);
  Real vx(start = 8, fixed = true, stateSelect = StateSelect.always), vy, force;
equation
  der(x) = vx;
  der(y) = vy;
  der(vx) = -force*x;
  der(vy) = -force*y - 9.81;
  x^2 + y^2 = 1;
end AlwaysGivesWay;
// run: run --stop 3 --tolerance 1e-8
// always: (vx^2 + vy^2)/2 + 9.81*y = 32 - 9.81
// always: der(x) = vx
// run: linearize
// expect: vx = 8
// absent: vy =
