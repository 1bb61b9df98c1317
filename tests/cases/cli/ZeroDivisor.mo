model ZeroDivisor "Without its inductance, the current is no longer a state"
  parameter Real turns = 2;
  parameter Real L = turns^2/4;
  Real i(start = 0);
equation
  L*der(i) + 2*i = 4;
end ZeroDivisor;
// run: run
// always: i = 2 - 2*exp(-2*time)
// run: run -p turns=0
// always: i = 2
// shell: simcc build $CASE -p turns=0 -o without && ./without
// always: i = 2
// shell: simcc build $CASE -o with && ./with -p turns=0
// status: 3
// expect: zero
