// run: check
model Arrays "Element by element"
  parameter Real m(unit = "kg") = 1, J[3, 3](each unit = "kg.m2") = identity(3);
  parameter Real r[3](each unit = "m") = ones(3), w[3](each unit = "rad/s") = ones(3), F[3](each unit = "N") = ones(3);
  parameter Real mixed[2](unit = {"m", "kg"}) = {r[1], m};
  Integer n = 1 + integer(time);
  Real a[3](each unit = "N.m") = cross(r, F) + cross(w, J*w) + skew(r)*F;
  Real b[3](each unit = "N.m") = J*w; // error: unit-mismatch
  Real c(unit = "J") = sum(F[i]*r[i] for i in 1:3) + F*r + sum(F .* r);
  Real d(unit = "m") = sum(r[i]^2 for i in 1:3); // error: unit-mismatch
  Real e(unit = "m3") = product(r);
  Real f(unit = "m") = max(mixed); // error: unit-mismatch
  Real g(unit = "s") = mixed[n];
  Real h(unit = "s") = r[n]; // error: unit-mismatch
  Real k[4](each unit = "m") = cat(1, r, {m}); // error: unit-mismatch
  Real l[2](unit = {"kg", "m"}) = [0, 1; 1, 0]*mixed;
  Real o[2, 1](unit = {{"m"}, {"kg"}}) = transpose([mixed[1], mixed[2]]);
  Real p[3](each unit = "m") = linspace(r[1], m, 3); // error: unit-mismatch
end Arrays;
