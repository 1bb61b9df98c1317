model RunningSum "A value that grows through a long loop with events still gives C of one size"
  parameter Integer n = 200;
  Real x[n](each start = 1, each fixed = true), partial_sums[n], total;
equation
  der(x) = -x;
algorithm
  total := 0;
  for i in 1:n loop
    total := total + x[i];
    partial_sums[i] := if x[i] > 0.5 then total else -total;
  end for;
end RunningSum;
// run: run --vars 'total,partial_sums[7]'
// always: total = 200*exp(-time)
// from 0 to 0.69: partial_sums[7] = 7*exp(-time)
// from 0.7 to 1: partial_sums[7] = -7*exp(-time)
// shell: simcc emit "$CASE" -o small && simcc emit "$CASE" -p n=2000 -o large && test $(wc -l < large/model.c) -lt $(( $(wc -l < small/model.c) + 50 ))
