model LoopsAreRolled "Independent steps, a chain, a scattered access, a long sum and many like algebraic loops"
  parameter Integer n = 101;
  Real x[n](each start = 1, each fixed = true), chain[n], scattered[n], root[n](each start = 1);
  Real total = sum(x);
equation
  chain[1] = time;
  for i in 2:n loop
    chain[i] = chain[i - 1] + x[i];
  end for;
  for i in 1:n loop
    der(x[i]) = -x[i];
    scattered[i] = i*x[1 + mod(i*i, n)];
    root[i]^3 + root[i] = (i*x[i])^3 + i*x[i];
  end for;
end LoopsAreRolled;
// run: run --vars 'total,chain[101],scattered[7],root[5]'
// always: total = 101*exp(-time)
// always: chain[101] = time + 100*exp(-time)
// always: scattered[7] = 7*exp(-time)
// always: root[5] = 5*exp(-time)
// shell: simcc emit "$CASE" -o small && simcc emit "$CASE" -p n=1009 -o large && test $(wc -l < large/model.c) -lt $(( $(wc -l < small/model.c) + 50 ))
