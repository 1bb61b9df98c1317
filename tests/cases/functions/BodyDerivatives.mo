model BodyDerivatives "Index reduction differentiates bodies, twice"
  record Pair
    Real first, second;
    Integer count;
  end Pair;
  function split
    input Real x;
    output Pair pair = Pair(sin(x), x^2, 3);
    output Real rest = exp(x);
  end split;
  function all
    input Real x;
    output Real y[9];
  protected
    Pair pair;
    Real rest, v[:], A[2, 2];
  algorithm
    (pair, rest) := split(x);
    y[1] := pair.first*pair.count + pair.second + rest;
    v := {x, 2*x, 3};
    y[2] := product(v);
    y[3] := max(v) + min(v);
    y[4] := 1;
    for element in v loop
      y[4] := y[4]*element;
    end for;
    A := [x, 1; 0, x]^3;
    y[5] := A[1, 2];
    y[6] := sum(e^2 for e in v .+ x);
    y[7] := if x > 5 then 0 else sqrt(x + 1)^2 + log(exp(x)) + tan(atan(x)) + sin(asin(x/2)) + atan2(sin(x), cos(x));
    y[8] := 2^x + (x + 1)^1.5 + x/(1 + x) + abs(-1 - x) + mod(x, 7);
    v := zeros(2);
    y[9] := sum(v) + sqrt(v[1]) + sum(x:x + 1:3*x + 2.5);
  end all;
  Real y[9] = all(time);
  Real dy[9] = der(y);
  Real ddy[9] = der(dy);
end BodyDerivatives;
// run: run
// tolerance: 1e-10
// always: dy[1] = 3*cos(time) + 2*time + exp(time)
// always: ddy[1] = -3*sin(time) + 2 + exp(time)
// always: dy[2] = 12*time
// always: ddy[2] = 12
// from 0 to 1: dy[3] = 1
// always: ddy[4] = 12
// always: dy[5] = 6*time
// always: ddy[6] = 28
// always: dy[7] = 4.5
// always: ddy[7] = 0
// always: dy[8] = log(2)*2^time + 1.5*sqrt(time + 1) + 1/(1 + time)^2 + 2
// always: ddy[8] = log(2)^2*2^time + 0.75/sqrt(time + 1) - 2/(1 + time)^3
// always: dy[9] = 6
