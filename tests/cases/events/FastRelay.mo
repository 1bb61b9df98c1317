model FastRelay "A relay that really switches 50,000 times"
  Real x(start = 0, fixed = true);
  Boolean rising(start = true, fixed = true);
  Integer switches(start = 0, fixed = true);
equation
  der(x) = if rising then 1 else -1;
  when {x > 1e-5, x < -1e-5} then
    rising = not pre(rising);
    switches = pre(switches) + 1;
  end when;
end FastRelay;
// run: run --vars switches
// final: switches = 50000 within 0
