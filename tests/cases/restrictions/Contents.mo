// run: check
model Contents "MLS 4.2, 4.6, 4.8, 12.2: what each kind of class may hold"
  record R
    input Real a = 1; // error: class-restriction
  protected
    Real b = 1; // error: class-restriction
  equation // error: class-restriction
    a = 1;
  end R;
  package P
    parameter Real p = 1; // error: class-restriction
    constant Real c = 1;
  end P;
  function f
    input Real u;
    output Real y;
    Real extra; // error: function-restriction
  algorithm
    y := u;
  algorithm // error: function-restriction
    y := 2*u;
  end f;
  type E = enumeration(one, one); // error: duplicate-name
  type F = enumeration(start, stop); // error: reserved-name
  R r;
  parameter E e = E.one;
  parameter F g = F.stop;
  Real x = f(P.c);
  Real x = 2; // error: duplicate-name
  stream Real s = 1; // error: stream-restriction
end Contents;
