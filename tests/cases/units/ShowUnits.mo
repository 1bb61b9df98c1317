model ShowUnits
  parameter Real m(unit = "kg") = 1, c = 4, spare = 1;
  Real x(unit = "m", start = 1, fixed = true), v(start = 0, fixed = true);
  Real z[2] = {x, m*v*v}, same[3] = fill(v, 3);
equation
  der(x) = v;
  m*der(v) = -c*x;
end ShowUnits;
// shell: simcc show units "$CASE" | tr -s ' '
// expect: m kg declared
// expect: c N/m inferred
// expect: spare - unknown
// expect: z[1] m inferred
// expect: z[2] J inferred
// expect: same m/s inferred
