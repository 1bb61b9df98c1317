// run: check --pedantic
// run: check
// expect: warning: 'optional' is conditional
model Pedantic "Rules that libraries break harmlessly are warnings, and errors with --pedantic"
  connector Signal = Real; // error: unbalanced-connector
  model Part
    parameter Real k = 1;
  end Part;
  Signal s = 1;
  Real optional = 1 if true;
  Real x = optional; // error: conditional-component
  Part parts[2](k = 2); // error: missing-each
  Real y = if x == time then 1 else 0; // error: real-equality
end Pedantic;
