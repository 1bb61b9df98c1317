// run: check
model WrongDeclarations "MLS 4.4 and 10.1"
  partial model Base
    Real x;
  end Base;
  model Circular
    extends Circular; // error: cyclic-inheritance
  end Circular;
  model Fixed
    Base inside if false;
    Real r = 1;
  end Fixed;
  Base base; // error: partial-class
  Circular circular;
  Real open[:]; // error: unknown-size
  Real negative[-1]; // error: negative-size
  parameter Integer free(fixed = false);
  Real late[free]; // error: not-evaluable
  Real maybe if time > 1; // error: variability
  constant Real nothing; // error: no-value
  parameter Real p = q, q = 2*p; // error: cyclic-definition
  Fixed fixed(redeclare Integer r); // error: not-replaceable
  Real gone = fixed.inside.x; // error: absent-component
end WrongDeclarations;
