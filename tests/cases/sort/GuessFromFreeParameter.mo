model GuessFromFreeParameter "MLS 8.6: a start value that initialization computes still picks the root"
  parameter Real far(fixed = false), near(fixed = false, start = far/10), own(fixed = false, start = 4);
  Real x(start = near), y(start = -far), z(start = own);
  Real s(start = 0, fixed = true);
equation
  x^2 = 4 + s;
  y^2 = homotopy(9, 1);
  z^2 = 16;
  der(s) = 5;
initial equation
  near^2 = 1;
  far + 10 = time;
  own = z;
end GuessFromFreeParameter;
// run: run
// always: x = -sqrt(4 + 5*time)
// always: y = 3
// always: z = 4
// run: run -p x.start=1
// always: x = sqrt(4 + 5*time)
