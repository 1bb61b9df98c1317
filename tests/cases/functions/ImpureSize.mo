// run: check
model ImpureSize "Only a run executes impure external code"
  impure function count // error: impure-structure
    output Integer n;
  external "C" n = count() annotation(Include = "static int count(void) { ModelicaMessage(\"ex\" \"ecuted\"); return 2; }");
  end count;
  parameter Integer n = count();
  Real x[n] = fill(time, n);
end ImpureSize;
// status: 2
// absent: executed
// run: run
// always: x[2] = time
