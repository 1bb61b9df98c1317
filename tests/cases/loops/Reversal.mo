model Reversal "Friction in the usual parameter form: iterating flips between the two directions, and never tries sticking"
  Real v(start = 1, fixed = true), s, friction;
  Boolean forward(start = false), backward(start = false), locked(start = false);
  Boolean sliding(start = true, fixed = true);
equation
  sliding = pre(sliding) and v > 0;
  forward = not pre(sliding) and s > 1;
  backward = not pre(sliding) and s < -1;
  locked = not (pre(sliding) or forward or backward);
  friction = if locked then s elseif backward then -1 else 1;
  der(v) = if locked then 0 elseif forward or pre(sliding) then s - 1 elseif backward then s + 1 else s - 3;
  0.25*der(v) = 0.5 - friction;
end Reversal;
// run: run
// from 0 to 0.499: v = 1 - 2*time
// final: locked = true
// final: friction = 0.5
