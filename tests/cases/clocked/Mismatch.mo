// run: check
model Mismatch "MLS 16.7.5"
  Real a = sample(time, Clock(1, 10));
  Real b = a + subSample(a, 2); // error: clock-mismatch
end Mismatch;
