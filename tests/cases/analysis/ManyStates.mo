package ManyStates
  model Rod "Insulated, so its heat is conserved; the modes are -4 sin(pi k/2n)^2"
    parameter Integer n = 2500;
    Real T[n](start = {i/n for i in 1:n}, each fixed = true);
  equation
    for i in 1:n loop
      der(T[i]) = (if i > 1 then T[i - 1] - T[i] else 0) + (if i < n then T[i + 1] - T[i] else 0);
    end for;
  end Rod;

  model Flow "Not symmetric, but so after scaling; the modes are -5 + 4 cos(pi k/(n + 1))"
    parameter Integer n = 300;
    Real c[n](each start = 0, each fixed = true);
  equation
    for i in 1:n loop
      der(c[i]) = 4*(if i > 1 then c[i - 1] else 1) - 5*c[i] + (if i < n then c[i + 1] else 1);
    end for;
  end Flow;

  model Pairs "Each pair reacts on its own and keeps its sum"
    parameter Integer n = 40;
    Real a[n](start = {i*(i + 1) for i in 1:n}, each fixed = true), b[n](each start = 0, each fixed = true);
  equation
    for i in 1:n loop
      der(a[i]) = b[i] - a[i]^2;
      der(b[i]) = a[i]^2 - b[i];
    end for;
  end Pairs;

  model Ring "One block that no scaling makes symmetric"
    parameter Integer n = 2001;
    Real x[n](each start = 0, each fixed = true);
  equation
    for i in 1:n loop
      der(x[i]) = 1 + x[mod(i, n) + 1] - 3*x[i];
    end for;
  end Ring;
end ManyStates;
// run: steady ManyStates.Rod --json --vars T[1]
// json: equilibria[0].conserved = 1
// json: equilibria[0].stable = true
// json: equilibria[0].eigenvalues.count = 2500
// json: equilibria[0].eigenvalues[1].re = -4*sin(pi/5000)^2 within 1e-13
// run: steady ManyStates.Flow --json --vars c[150]
// json: equilibria[0].eigenvalues[0].re = -5 + 4*cos(pi/301) within 1e-12
// run: steady ManyStates.Pairs --vars a[40],b[7]
// expect: a[40] = 40
// expect: b[7] = 49
// expect: 40 quantities are conserved
// run: steady ManyStates.Ring --vars x[9]
// expect: stability unknown, since too many states act on each other
// expect: x[9] = 0.5
