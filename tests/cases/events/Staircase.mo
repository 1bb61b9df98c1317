model Staircase "A step that falls on the stop time is taken"
  Integer n = integer(10*time);
end Staircase;
// run: run --stop 5
// final: n = 50
// always: n <= 10*time within 1e-9
// always: n >= 10*time - 1 within 1e-9
