model IdealDiode "A loop through a Boolean"
  Real s, v, i;
  Boolean off(start = true);
equation
  off = s < 0;
  v = if off then s else 0;
  i = if off then 0 else s;
  sin(10*time) = 2*i + v;
end IdealDiode;
// run: run
// always: i = max(0, sin(10*time))/2 within 1e-6
// run: show blocks
// expect: mixed loop
