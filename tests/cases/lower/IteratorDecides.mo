model IteratorDecides "Uses of one loop body differ where the iterator picks a branch or an exponent"
  Real x[6];
equation
  for i in 1:6 loop
    x[i] = if mod(i, 2) == 0 then time^i else i*time;
  end for;
end IteratorDecides;
// run: run
// always: x[2] + x[4] + x[6] = time^2 + time^4 + time^6
// always: x[1] + x[3] + x[5] = 9*time
