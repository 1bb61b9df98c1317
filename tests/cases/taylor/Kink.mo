// run: run --solver taylor
// status: 4
model Kink
  Real x(start = 1, fixed = true);
equation
  der(x) = -abs(x); // error: unsupported
end Kink;
