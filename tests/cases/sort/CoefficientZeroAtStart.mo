model CoefficientZeroAtStart "At rest, a balance of power leaves the torque open"
  Real w(start = 0, fixed = true), geared = 2*w, tau;
equation
  der(w) = 1;
  geared*tau = 2*(w^2 + w^3);
end CoefficientZeroAtStart;
// run: run
// expect: zero is taken for tau
// always: tau = time + time^2
