// run: check
// expect: Inference.mo:13:3: note: inferred from this: weight is N
// expect: Inference.mo:14:3: note: inferred from this: effort is J, weight is N
model Inference "Units follow from declared ones, through chains and through simultaneous equations"
  parameter Real m(unit = "kg") = 1, g(unit = "m/s2") = 1, h(unit = "m") = 1, area(unit = "m2") = 1;
  Real weight, effort, P(unit = "W");
  Real p, q, r;
  Real z[2](each start = 0, each fixed = true), x(unit = "m"), v(unit = "m/s"), wrong(unit = "m");
  Real free(start = 1, fixed = true);
equation
  // No declared unit reaches this.
  der(free) = free - free^3 + time;
  weight = m*g;
  effort = weight*h;
  P = effort; // error: unit-mismatch
  p*q = area;
  p/q = h/h;
  r = m*exp(p*q*q/area); // error: unit-mismatch
  der(z) = {z[2], -g};
  {x, v} = z;
  wrong = z[2]; // error: unit-mismatch
end Inference;
