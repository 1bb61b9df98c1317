// run: check
model RepeatedEquation
  Real x; // error: singular-structure
  Real y;
equation
  x = y;
  y = x; // error: singular-structure
end RepeatedEquation;
