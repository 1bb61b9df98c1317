model RootAfterFault "After a short circuit, a load that is written in powers leaves the root at zero voltage"
  Real v(start = 1), i(start = 1);
  Boolean is_shorted = time > 0.3 and time < 0.6;
equation
  v*i = v^2;
  if is_shorted then
    (i - v)*(1 + (i - v)^2/400) = 40;
  else
    (v + 0.1*i)^2 = 1.21;
  end if;
end RootAfterFault;
// run: run
// from 0.3 to 0.6: i = 20
// final: v = 1
