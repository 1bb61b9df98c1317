model WrongInverse "An inverse annotation that is no inverse gives a result that does not satisfy the equation"
  function cube
    input Real x;
    output Real y = x^3;
    annotation(inverse(x = root(y)));
  end cube;
  function root
    input Real y;
    output Real x = sqrt(y);
  end root;
  Real x(start = 1);
equation
  cube(x) = 2 + time;
end WrongInverse;
// run: run --verify
// status: 3
// expect: WrongInverse.mo:13:3: error: the result does not satisfy this equation
