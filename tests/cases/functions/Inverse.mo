model Inverse "MLS 12.8: the inverse picks the negative root, which Newton's method would miss from this start"
  function square
    input Real shift, x;
    output Real y;
  algorithm
    y := x^2 + shift;
    annotation(inverse(x = negativeRoot(y, shift)), Inline = false);
  end square;
  function negativeRoot
    input Real y, shift;
    output Real x = -sqrt(y - shift);
  end negativeRoot;
  Real x(start = 5);
equation
  square(1, x) = 5 + time;
end Inverse;
// run: run
// always: x = -sqrt(4 + time) within 1e-12
