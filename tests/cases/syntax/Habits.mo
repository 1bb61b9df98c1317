// run: check
// expect: a number is written with a decimal point
// expect: a unit is declared as in
// expect: a product needs its '*'
model Habits "Slips of a newcomer"
  parameter Real k = 0,5; // error: syntax
  parameter Real m = 2 kg; // error: syntax
  Real y;
equation
  y = (k + 1)(k - 1); // error: syntax
end Habits;
