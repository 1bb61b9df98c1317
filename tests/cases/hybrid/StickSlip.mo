model StickSlip "A block dragged by a spring; friction is a parametrized curve, in a loop of Reals and Booleans"
  parameter Real breakaway = 2, sliding = 1;
  Real x(start = 0, fixed = true), v(start = 0, fixed = true), a;
  Real friction;
  Real s "Friction while stuck, acceleration otherwise";
  Boolean starting(start = false, fixed = true);
  Boolean stuck(start = true, fixed = true);
  Boolean locked;
equation
  der(x) = v;
  der(v) = a;
  a = (time - x) - friction;
  starting = pre(stuck) and (s > breakaway or pre(starting) and s > sliding);
  locked = pre(stuck) and not starting;
  a = if locked then 0 else s - sliding;
  friction = if locked then s else sliding;
  stuck = not ((starting or not pre(stuck)) and v > 0);
  annotation(experiment(StopTime = 15));
end StickSlip;
// It sticks for 2 s and slips for 3*pi/2 s, by turns.
// run: run
// from 0 to 1.99: x = 0
// from 0 to 1.99: friction = time
// from 2.01 to 6.7: v = 1 + sin(time - 2) - cos(time - 2)
// from 6.72 to 8.7: x = 2 + 3*pi/2
// from 6.72 to 8.7: locked = true
// from 8.72 to 13.4: v = 1 + sin(time - 4 - 3*pi/2) - cos(time - 4 - 3*pi/2)
// final: x = 4 + 3*pi
