// run: check
// expect: the input lag.u is not connected
// expect: an initial one is written x(start = ...)
model OpenInput "The cause is named, in the user's own file"
  Simcc.Blocks.FirstOrder lag(T = 1); // error: too-few-equations
  Simcc.Blocks.Gain gain(k = 2);
  Real x = 1;
equation
  connect(lag.y, gain.u);
  der(x) = -x; // error: too-many-equations
end OpenInput;
