model ZeroDivisor "With no mass, the equation is no longer solved for the acceleration"
  parameter Real m = 1;
  Real v(start = 0);
equation
  m*der(v) + v = 1 + time;
end ZeroDivisor;
// run: run
// always: v = time
// run: run -p m=0
// always: v = 1 + time
