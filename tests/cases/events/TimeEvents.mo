model TimeEvents "Time events are exact, give two rows, and coincide in spite of rounding"
  Real x(start = 0, fixed = true);
  Integer fast(start = 0, fixed = true);
  Integer together(start = 0, fixed = true);
  Boolean tenth = sample(0, 0.1);
  Boolean third = sample(0, 0.3);
equation
  der(x) = if time < 0.25 then 1 else -1;
  when tenth then
    fast = pre(fast) + 1;
  end when;
  when tenth and third then
    together = pre(together) + 1;
  end when;
end TimeEvents;
// run: run --stop 0.9 --interval 0.9
// before 0.25: der(x) = 1
// at 0.25: der(x) = -1
// at 0.25: x = 0.25 within 1e-14
// before 0: fast = 1
// final: fast = 10
// final: together = 4
// rows: 21
// run: run --start 0.15 --stop 0.45
// final: fast = 3
