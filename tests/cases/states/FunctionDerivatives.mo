model FunctionDerivatives "The text defines the derivatives in time of the functions that it calls"
  function power
    input Real x;
    input Integer n;
    output Real y;
  algorithm
    y := if n == 0 then 1 else x*power(x, n - 1);
  end power;
  function moments
    input Real v[:];
    output Real total = 0;
    output Real cubes[size(v, 1)];
  algorithm
    for i in 1:size(v, 1) loop
      cubes[i] := power(v[i], 3);
      total := total + cubes[i];
    end for;
  end moments;
  function last
    input Real x;
    output Real y;
  protected
    Real cubes[2];
  algorithm
    y := x;
    for i in 1:1 loop
      (y, cubes) := moments({1, y});
    end for;
    y := y + cubes[2];
  end last;
  Real x = last(time), v = der(x), a = der(v);
  Real total, cubes[2], rate = der(cubes[2]);
equation
  (total, cubes) = moments({2, sin(time)});
end FunctionDerivatives;
// shell: simcc show states "$CASE" > Shown.mo && simcc run Shown.mo
// always: x = 1 + 2*time^3
// always: v = 6*time^2
// always: a = 12*time
// always: total = 8 + sin(time)^3
// always: rate = 3*sin(time)^2*cos(time)
