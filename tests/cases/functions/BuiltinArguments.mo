model BuiltinArguments "MLS 12.9: the call after external \"builtin\" says which arguments are passed"
  function angle
    input Real x, y;
    output Real phi;
  external "builtin" phi = atan2(y, x);
  end angle;
  function positive
    input Real x;
    output Real y;
  external "builtin" y = max(x, 0);
  end positive;
  Real phi = angle(1 + time, 0);
  Real ramp = positive(time - 0.5);
end BuiltinArguments;
// run: run
// always: phi = 0
// at 0: ramp = 0
// final: ramp = 0.5
