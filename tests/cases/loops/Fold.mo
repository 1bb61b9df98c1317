model Fold "A trigger without events: when its branch ends, the loop jumps to the other one"
  Real x(start = 0, fixed = true), y(start = 1);
equation
  y = noEvent(max(-1, min(1, 1000*(y/2 - x))));
  der(x) = y;
end Fold;
// run: run --stop 1.9
// from 0 to 0.49: x = time
// from 0.51 to 1.49: x = 0.998 - time
// from 1.51 to 1.9: x = time - 1.996
