// run: check
model Algorithms "A variable without a unit takes that of each value assigned to it"
  parameter Real m(unit = "kg") = 1, v(unit = "m/s") = 1;
  Real scratch, looped, E(unit = "J"), p(unit = "N.s"), any(unit = "K"), late(unit = "J");
algorithm
  scratch := v*v;
  E := m*scratch/2;
  scratch := m*v;
  p := scratch;
  E := E + scratch; // error: unit-mismatch
  looped := m;
  for i in 1:3 loop
    looped := looped*v;
  end for;
  any := looped;
equation
  late = scratch; // error: unit-mismatch
end Algorithms;
