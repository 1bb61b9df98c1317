model Modifiers "MLS 7.2: the outer modifier wins, and arrays of components split theirs"
  type Length = Real(unit = "m", start = 1);
  model Part
    parameter Real a = 1, b = 2*a;
    parameter Real v[2] = {0, 0};
    Real y = a + b + sum(v);
  end Part;
  model Pair
    Part p[2](a = {10, 20}, each v = {1, 2});
  end Pair;
  model Derived
    extends Part(a = 3);
  end Derived;
  parameter Real ks[3] = {5, 6, 7};
  Derived d(b = 100);
  Pair pairs[2](p.b = {{1, 2}, {3, 4}});
  Part scaled[3](a = 2*ks, b = {i*i for i in 1:3}, v = fill({1, 1}, 3));
  Part sliced[2](a = ks[2:3]);
  Part unbound(b = break, b.start = 9);
  Length l(start = 4, fixed = true);
equation
  der(l) = 0;
end Modifiers;
// run: run
// final: d.y = 103
// final: pairs[1].p[2].y = 25
// final: pairs[2].p[1].y = 16
// final: scaled[3].y = 25
// final: sliced[2].y = 21
// final: unbound.y = 10
// final: l = 4
