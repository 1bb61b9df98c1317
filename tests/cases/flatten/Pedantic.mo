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
  record Narrow
    Real a;
  end Narrow;
  record Wide
    Real a, b;
  end Wide;
  function first
    input Narrow n;
    output Real y = n.a;
  end first;
  Real z = first(Wide(1, 2)); // error: extra-fields
  model Holder
    input Real u;
  end Holder;
  Holder holder;
equation
  when time > 1 then
    holder.u = 1; // error: when-in-component
  end when;
end Pedantic;
