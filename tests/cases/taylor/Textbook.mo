model Textbook "One step multiplies by the exponential series up to the order"
  Real x(start = 1, fixed = true);
equation
  der(x) = x;
end Textbook;
// run: run --solver taylor --order 1 --step 0.5
// final: x = 1.5^2 within 1e-14
// run: run --solver taylor --order 3 --step 0.25
// final: x = (1 + 0.25 + 0.25^2/2 + 0.25^3/6)^4 within 1e-14
// shell: simcc build "$CASE" --solver taylor -o program && ./program --solver taylor --order 2 --step 1
// final: x = 2.5 within 1e-14
