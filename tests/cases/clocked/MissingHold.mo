// run: check
// expect: hold()
model MissingHold "MLS 16.7.3"
  Real x(start = 1, fixed = true);
  Real u = sample(x, Clock(0.1)); // error: clock-mismatch
equation
  der(x) = -u;
end MissingHold;
