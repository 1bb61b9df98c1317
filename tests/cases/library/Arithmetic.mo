model Arithmetic
  import Simcc.Blocks.*;
  Gain gain(k = 3, u = time);
  Add add(k1 = 2, k2 = -1, u1 = time, u2 = 1);
  Sum total(k = {1, 2, 3}, u = {1, time, time^2});
  Feedback feedback(u1 = 1, u2 = time);
  Product square(u1 = time, u2 = time);
  Limiter limiter(uMax = 0.5, u = sin(7*time));
  Table lookup(table = [-0.5, 1; 0, 0; 0.5, 2], u = sin(7*time));
end Arithmetic;
// run: run --units=off
// always: gain.y = 3*time
// always: add.y = 2*time - 1
// always: total.y = 1 + 2*time + 3*time^2
// always: feedback.y = 1 - time
// always: square.y = time^2
// always: limiter.y = max(-0.5, min(0.5, sin(7*time)))
// always: lookup.y = max(-2*limiter.y, 4*limiter.y)
