// run: check
model Functions "Declared inputs are checked at each call, and the others are generic"
  record State
    Real p(unit = "Pa"), T(unit = "K"), extra;
  end State;
  function square
    input Real x;
    output Real y = x*x;
  end square;
  function add
    input Real a, b;
    output Real y;
  algorithm
    y := a + b;
  end add;
  function split
    input Real length(unit = "m");
    output Real area(unit = "m2"), volume(unit = "m3");
  protected
    constant Real g = 9.81;
    Real scratch, parts[2];
  algorithm
    scratch := length*length;
    area := scratch;
    parts[1] := scratch*length;
    parts[2] := g*length;
    volume := parts[1] + parts[2];
    volume := scratch; // error: unit-mismatch
  end split;
  function polynomial
    input Real c[:], x;
    output Real y = 0;
  algorithm
    for i in 1:size(c, 1) loop
      y := y*x + c[i];
    end for;
  end polynomial;
  function pressure
    input State state;
    output Real p(unit = "Pa");
  algorithm
    p := state.T; // error: unit-mismatch
  end pressure;
  function factorial
    input Real n;
    output Real y = if n < 1 then 1 else n*factorial(n - 1);
  end factorial;
  parameter Real x(unit = "m") = 1, m(unit = "kg") = 1, T(unit = "K") = 1;
  Real a(unit = "m2") = square(x), b(unit = "kg4") = square(square(m)), c(unit = "J") = polynomial({1, 2, 3}, T);
  Real d(unit = "m") = square(x); // error: unit-mismatch
  Real e(unit = "s") = add(x, m); // warning: unit-mismatch
  Real f(unit = "m2") = split(m); // error: unit-mismatch
  Real g(unit = "m2"), h(unit = "m2"), i = factorial(time);
  State s = State(1e5, T, m);
  Real j = pressure(State(T, T, 0)); // error: unit-mismatch
  Real k(unit = "m") = s.extra; // error: unit-mismatch
equation
  (g, h) = split(x); // error: unit-mismatch
end Functions;
