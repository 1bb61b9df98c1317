model Improper
  Simcc.Blocks.TransferFunction f(b = {1, 2, 3}, a = {1, 4}, u = time);
end Improper;
// run: run
// status: 3
// expect: the numerator has a higher degree than the denominator
