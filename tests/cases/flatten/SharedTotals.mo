model SharedTotals "A total that every round of a loop reads is computed once"
  parameter Integer n = 200;
  parameter Real w[n] = 1:n;
  Real x[n](start = w, each fixed = true);
  Real share[n] = {x[i]/max(x) for i in 1:n};
  Real held[n](each start = 0, each fixed = true);
equation
  for i in 1:n loop
    der(x[i]) = w*x/sum(w) - x[i];
    when time > 0.5 then
      held[i] = sum(x)/n + i;
    end when;
  end for;
end SharedTotals;
// The weighted mean stays at (2*200 + 1)/3.
// run: run --vars 'x[1],share[1],held[2]'
// always: x[1] = 401/3 - 398/3*exp(-time)
// always: share[1] = (401 - 398*exp(-time))/(401 + 199*exp(-time))
// final: held[2] = 401/3 + (100.5 - 401/3)*exp(-0.5) + 2
// run: run -p n=101 --vars 'x[1]'
// always: x[1] = 203/3 - 200/3*exp(-time)
// run: show flat
// expect: = w*x;
// run: check --json
// json: equations = 600
