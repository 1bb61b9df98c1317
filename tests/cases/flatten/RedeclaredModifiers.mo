model RedeclaredModifiers "MLS 7.3.2: a short class's own modifiers win over those of the class that it replaces"
  function line
    input Real k, c = 0;
    output Real y = k + c;
  end line;
  model Source
    parameter Real k = 0, c = 0;
    Real y = k + c;
  end Source;
  model User
    replaceable function f = line(k = 1, c = 10);
    replaceable model M = Source(k = 3) constrainedby Source(k = 1, c = 10);
    replaceable type T = Real(start = 1);
    M m;
    Real y = f();
    T x(fixed = true);
  equation
    der(x) = 0;
  end User;
  User plain;
  User changed(redeclare function f = line(k = 2), redeclare model M = Source(k = 2), redeclare type T = Real(start = 2));
end RedeclaredModifiers;
// run: run
// final: plain.y = 11
// final: plain.m.y = 13
// final: changed.y = 12
// final: changed.m.y = 12
// final: changed.x = 2
