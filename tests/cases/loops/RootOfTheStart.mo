model RootOfTheStart "From a start where the slope is slight, the root downhill is found and not one beyond it"
  Real x(start = 1.38), y(start = 1.42);
  parameter Real p(start = 1.4, fixed = false);
initial equation
  sin(p) = 0.2;
equation
  sin(x) = 0.2;
  sin(y) = 0.2;
end RootOfTheStart;
// run: run --vars x,y,p
// always: x = asin(0.2)
// always: y = asin(0.2)
// always: p = asin(0.2)
