model VanishingCoefficients "At the start, the series is zero to every order that is used"
  Real x(start = 0, fixed = true);
equation
  der(x) = 41*time^40;
end VanishingCoefficients;
// run: run --solver taylor --tolerance 1e-9
// always: x = time^41 within 1e-7
