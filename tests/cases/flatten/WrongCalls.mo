// run: check
model WrongCalls "MLS 12"
  function add
    input Real a, b;
    output Real y = a + b;
  end add;
  function meddles
    input Real a;
    output Real y;
  algorithm
    a := 1; // error: not-assignable
    y := time; // error: misplaced-time
    y := der(a); // error: not-in-function
  end meddles;
  partial function vague
    input Real a;
    output Real y;
  end vague;
  record Point
    Real x, y;
  end Point;
  Real few = add(1); // error: missing-argument
  Real many = add(1, 2, 3); // error: too-many-arguments
  Real twice = add(1, a = 2); // error: duplicate-argument
  Real other = add(1, c = 2); // error: unknown-argument
  Real text = add(1, "2"); // error: type-mismatch
  Real uneven[2] = add({1, 2}, {1, 2, 3}); // error: size-mismatch
  Real m = meddles(1);
  Real v = vague(1); // error: partial-class
  Point p = Point(x = 1); // error: missing-argument
  Real first, second;
equation
  (first, second) = add(1, 2); // error: too-few-outputs
end WrongCalls;
