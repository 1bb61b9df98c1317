model Evaluation "Array functions that are evaluated while compiling, MLS 10"
  type Colour = enumeration(red, green, blue);
  record Pair
    Real a, b[2];
  end Pair;
  constant Real A[2, 2] = [1, 2; 3, 4];
  constant Pair pairs[2] = {Pair(1, {2, 3}), Pair(4, {5, 6})};
  parameter Real values[:] = cat(1, vector([A^2]*{1, 0}), cross({1, 0, 0}, {0, 1, 0}), skew({1, 2, 3})*{1, 0, 0},
    linspace(0, 1, 3), diagonal({2, 3})*{1, 1}, symmetric(A)*{0, 1}, {1, 0}*transpose(A), pairs.a, pairs[2].b,
    {sum(outerProduct({1, 2}, {3, 4})), product(i for i in 1:4), max(A), min(A), scalar(matrix({7})), mod(-7, 3),
     rem(-7, 3), div(7, 2), semiLinear(-2, 5, 6), size(0:0.1:0.3, 1), Integer(Colour(2)),
     if String(1.5, minimumLength = 4) + String(Colour.red) + String(2.5, format = "5.2f") == "1.5 red 2.50" then 1 else 0})
    annotation(Evaluate = true);
  constant Real expected[:] = {7, 15, 0, 0, 1, 0, 3, -2, 0, 0.5, 1, 2, 3, 2, 4, 1, 3, 1, 4, 5, 6,
    21, 24, 4, 1, 7, 2, -1, 3, -12, 4, 2, 1};
  Real error = sum(abs(values - expected));
end Evaluation;
// run: run
// always: error = 0 within 0
