model LiteralsBecomeData "Thousands of equations that differ only in their numbers share their code"
  constant Integer n = 3000;
  Real x[n](each start = 0, each fixed = true);
equation
  der(x) = {(i + 0.5)/n - 2*x[i] for i in 1:n};
end LiteralsBecomeData;
// run: run --vars 'x[1],x[1500],x[3000]'
// always: x[1] = 1.5/6000*(1 - exp(-2*time)) within 1e-8
// always: x[1500] = 1500.5/6000*(1 - exp(-2*time)) within 1e-5
// always: x[3000] = 3000.5/6000*(1 - exp(-2*time)) within 1e-5
// shell: simcc emit "$CASE" -o c && test $(grep -c 'der_x\|2\.0 \*' c/model.c) -lt 2500
