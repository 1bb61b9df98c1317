model WhenPriority "MLS 8.3.5"
  Integer n(start = 0, fixed = true);
  Real held(start = -1, fixed = true);
  Real first;
equation
  when {time >= 0.25, time >= 0.75} then
    n = pre(n) + 1;
    held = time;
  elsewhen time >= 0.25 or time < 0 then
    held = 100;
    n = 100;
  elsewhen time >= 0.5 then
    n = pre(n) + 10;
    held = pre(held);
  end when;
  when initial() then
    first = 7 + time;
  end when;
end WhenPriority;
// run: run
// at 0.1: held = -1
// at 0.6: n = 11
// at 0.6: held = 0.25
// final: n = 12
// always: first = 7
