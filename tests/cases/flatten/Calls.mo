model Calls "MLS 12.4: defaults, named arguments, sizes of results, vectorization and functional arguments"
  function ramp
    input Integer n;
    input Real step = 1/n, first = step;
    output Real y[n];
    output Real last;
  algorithm
    y := {first + (i - 1)*step for i in 1:n};
    last := y[end];
  end ramp;
  function positives
    input Real x[:];
    output Real y[:];
  algorithm
    for value in x loop
      if value > 0 then
        y := cat(1, y, {value});
      end if;
    end for;
  end positives;
  function factorial
    input Integer n;
    output Integer f = if n > 1 then n*factorial(n - 1) else 1;
  end factorial;
  partial function Curve
    input Real x;
    output Real y;
  end Curve;
  function power
    extends Curve;
    input Integer k = 2;
  algorithm
    y := x^k;
  end power;
  function midpoint
    input Curve f;
    input Real a, b;
    output Real area = (b - a)*f((a + b)/2);
  end midpoint;
  parameter Real kept[:] = positives({1, -2, 3});
  Real sized[factorial(3)] = ramp(6, first = 0);
  Real last, cubes[2] = power(kept, 3);
  Real areas[2] = {midpoint(power, 0, 4), midpoint(function power(k = 3), 0, 4)};
equation
  (, last) = ramp(4);
end Calls;
// run: run
// final: sized[6] = 5/6
// final: last = 1
// final: cubes[2] = 27
// final: areas[1] = 16
// final: areas[2] = 32
