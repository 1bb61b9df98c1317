model LimiterLetsGo "The resets of a limiter pile up as its input comes back to the bound, and then they end"
  parameter Real lag = 0.2, height = 300;
  Real u = 1 + height*(exp(-time) - exp(-2));
  Real x(start = 0, fixed = true);
equation
  lag*der(x) = u - x;
  when x > 1 and u - x < 0 then
    reinit(x, 1);
  end when;
end LimiterLetsGo;
// run: run --stop 4
// final: x = 1 - 300*exp(-2) + 375*exp(-4) - 75*exp(-12)
