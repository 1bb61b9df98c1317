model ExternalConstant "Checking runs no external code for a constant that a function reads"
  pure function noisy
    input Real x;
    output Real y;
  external "C" annotation(Include = "#include <stdio.h>
double noisy(double x) { fputs(\"external \" \"code ran\", stderr); return 2*x; }");
  end noisy;
  constant Real c = noisy(4);
  function scaled
    input Real x;
    output Real y = c*x;
  end scaled;
  Real y = scaled(time);
end ExternalConstant;
// run: check
// absent: external code ran
// run: run
// always: y = 8*time
