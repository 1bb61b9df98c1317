// run: run
model ExternalMistake "Without a declaration, strtod would be taken to return an int"
  function f
    input Real x;
    output Real y;
  external "C" y = f(x) annotation(Include = "double f(double x) { again: return x + strtod(\"1\", 0) + 1 }"); // error: external-code
  end f;
  Real y = f(time);
end ExternalMistake;
// shell: sed 's/+ 1 }/+ 1; }/' "$CASE" > ExternalMistake.mo && CC=/nonexistent simcc run ExternalMistake.mo
// status: 1
// expect: implicit declaration of function 'strtod'
