model ManyFoldedValues "Folded values that differ between instances stay data, and still decide exponents"
  model Cell
    parameter Real k annotation(Evaluate = true);
    parameter Integer n annotation(Evaluate = true);
    Real x(start = 1, fixed = true);
  equation
    der(x) = -k*x^(1 + mod(n, 2));
  end Cell;
  Cell c[3000](k = {1 + i/3000 for i in 1:3000}, n = 1:3000);
end ManyFoldedValues;
// run: run --vars 'c[2999].x,c[3000].x' --interval 0.5
// always: c[3000].x = exp(-2*time)
// always: c[2999].x = 1/(1 + (1 + 2999/3000)*time)
// shell: simcc emit "$CASE" -o out && test "$(wc -c < out/model.c)" -lt 60000
