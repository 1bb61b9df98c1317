model Textbook "A fixed step multiplies x by the method's stability polynomial"
  Real x(start = 1, fixed = true);
equation
  der(x) = -x;
end Textbook;
// run: run --solver euler --interval 0.1
// always: x = 0.9^(10*time) within 1e-14
// rows: 11
// run: run --solver rk4 --step 0.25 --interval 0.5
// always: x = (1 - 1/4 + 1/32 - 1/384 + 1/6144)^(4*time) within 1e-14
