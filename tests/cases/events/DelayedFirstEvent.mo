model DelayedFirstEvent "MLS 3.7.4.1: until the delay has passed, the output is the input's initial value"
  Real u = if initial() then 0 else 1;
  Real y = delay(2*u, 0.5);
end DelayedFirstEvent;
// run: run
// from 0 to 0.5: y = 0
// from 0.5 to 1: y = 2
