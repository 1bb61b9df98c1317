// run: check
// expect: in scope with that unit: radius
model Components "Each instance has its own unknowns, and one slip in a class gives one message"
  connector In = input Real;
  connector Out = output Real;
  block Sum
    In a, b;
    Out y = a + b;
  end Sum;
  block Source
    parameter Real J(unit = "kg.m2") = 1;
    Out speed(unit = "m/s") = 1, force(unit = "N") = 1;
    Real twice(unit = "N") = 2*speed; // error: unit-mismatch
  end Source;
  parameter Real mass(unit = "kg") = 1, radius(unit = "m") = 1;
  Source source(J = mass*radius); // error: unit-mismatch
  Source others[3];
  Sum sums[3];
equation
  connect(source.speed, sums[1].a);
  connect(others[1].speed, sums[1].b);
  connect(source.force, sums[2].a);
  connect(others[2].force, sums[2].b);
  connect(sums[1].y, sums[3].a);
  connect(sums[2].y, sums[3].b); // error: unit-mismatch
end Components;
