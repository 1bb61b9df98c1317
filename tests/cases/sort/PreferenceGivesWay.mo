model PreferenceGivesWay "x cannot stay the state where the pendulum is level"
  Real x(start = 0.6, fixed = true, stateSelect = StateSelect.prefer), y(start = -0.8);
  Real vx(start = 8, fixed = true, stateSelect = StateSelect.prefer), vy, force;
  Real energy = (vx^2 + vy^2)/2 + 9.81*y;
equation
  der(x) = vx;
  der(y) = vy;
  der(vx) = -force*x;
  der(vy) = -force*y - 9.81;
  x^2 + y^2 = 1;
end PreferenceGivesWay;
// run: run --stop 5
// always: energy = 50 - 0.8*9.81 within 0.01
