model AliasesKeepStarts "MLS 8.6.2: the start set nearest the top is the guess, with the alias's sign"
  model Root
    Real x(start = 1);
  equation
    x^2 = 4 + time;
  end Root;
  Root root;
  Real y(start = 3);
  Real a, b(start = 2, fixed = true);
equation
  y + root.x = 0;
  a = -b;
  der(a) = -a;
end AliasesKeepStarts;
// run: run
// always: root.x = -sqrt(4 + time)
// always: a = -2*exp(-time)
// absent: assumed
// run: run -p b.start=5
// always: a = -5*exp(-time)
