model Rounding "MLS 3.7.2: each jump is an event"
  Real area(start = 0, fixed = true);
  Real saw = mod(time - 1, 0.75);
  Real rest = rem(time - 1, 0.75);
  Real up = ceil(time);
  Real whole = div(time - 1.6, 1);
equation
  der(area) = floor(3*time);
end Rounding;
// run: run --stop 1.5 --interval 0.1
// final: area = (1 + 2 + 3)/3 + 4/6 within 1e-7
// at 0.1: saw = 0.6
// at 0.1: rest = -0.15
// at 1.2: up = 2
// at 0.1: whole = -1
// at 1.2: whole = 0
