model Chattering "Both sides drive x to zero"
  Real x(start = 1, fixed = true);
equation
  der(x) = if x > 0 then -1 else 1;
end Chattering;
// run: run --stop 2
// status: 3
// expect: Chattering.mo:4:
// expect: chattering
// final: time = 1 within 2e-3
