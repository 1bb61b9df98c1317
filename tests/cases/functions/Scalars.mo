model Scalars "MLS 11.2 and 12.4: statements, several outputs, recursion, and names that C reserves"
  type Size = enumeration(small, medium, large);
  function divide
    input Integer a, b;
    output Integer quotient = div(a, b), remainder = mod(a, b);
    output Real exact = a/b;
  end divide;
  function factorial
    input Integer n;
    output Integer y;
  algorithm
    y := if n <= 1 then 1 else n*factorial(n - 1);
  end factorial;
  function firstAbove
    input Real limit;
    output Integer n = 0;
  algorithm
    while true loop
      n := n + 1;
      if n^2 > limit then
        return;
      elseif factorial(n) > 1e6 then
        break;
      end if;
    end while;
    n := -1;
  end firstAbove;
  function names
    input Real s, top, double, 'a*/b', sim_x;
    output Real done;
  protected
    Real t1 = 2, k = 3;
  algorithm
    done := s + top*double - 'a*/b' - (-sim_x) + t1^k + sum(1/i for i in 1:2);
  end names;
  function counts
    input Real x;
    output Real y = 0;
  algorithm
    for size in Size loop
      y := y + Integer(size);
    end for;
    for b in Boolean loop
      y := y + (if b then 10 else 100);
    end for;
    for r in 0:0.1:0.3 loop
      y := y + r*x;
    end for;
    for i in 5:-2:0 loop
      y := y + 1000*i;
    end for;
  end counts;
  Integer q, r, f = factorial(5 + integer(time)), n = firstAbove(10 + integer(time)), none = firstAbove(1e4 + integer(time));
  Real e, named = names(time, 2, 3, 4, 5), counted = counts(time);
equation
  (q, r, e) = divide(-7 - integer(time), 2);
end Scalars;
// run: run --stop 0.5
// always: q = -3
// always: r = 1
// always: e = -3.5
// always: f = 120
// always: n = 4
// always: none = -1
// always: named = time + 16.5 within 1e-12
// always: counted = 9116 + 0.6*time within 1e-9
