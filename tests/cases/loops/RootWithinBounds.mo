model RootWithinBounds "Of the two roots of an equilibrium, the one within min is followed"
  Real base = 0.01*time;
  Real h(start = 1e-7, min = 0), oh(start = 1e-7, min = 0), alone(start = 1e-7, min = 0);
  Real passing(start = 0.5, min = 0) "Has no other root, so it leaves its range";
  Real pH = -log10(h), pAlone = -log10(alone);
equation
  h*oh = 1e-14;
  h + base = oh;
  alone + base = 1e-14/alone;
  passing + passing^3 = (0.5 - time) + (0.5 - time)^3;
end RootWithinBounds;
// run: run
// always: pAlone = 14 + log10((base + sqrt(base^2 + 4e-14))/2) within 1e-5
// always: pH = pAlone within 1e-5
// always: passing = 0.5 - time
