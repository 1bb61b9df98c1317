package Searches "Where a search for equilibria is easily misled"
  model Enzyme "Without enzyme nothing reacts, but that breaks a conserved total"
    Real E(start = 1, min = 0), S(start = 10, min = 0), ES(start = 0, min = 0), P(start = 0, min = 0);
    Real binding = 100*E*S - ES, release = 10*ES - 0.1*E*P;
  equation
    der(E) = release - binding;
    der(S) = -binding;
    der(ES) = binding - release;
    der(P) = release;
  end Enzyme;

  model Tail "The derivative underflows, but never vanishes"
    Real x(start = 1);
  equation
    der(x) = exp(-x);
  end Tail;

  model Tiny "Far below its nominal value"
    Real c(start = 1e-12, min = 0, max = 1e-8);
  equation
    der(c) = c*(1 - c/1e-9);
  end Tiny;

  model Shaft "The speed settles, but the angle does not"
    Real phi, w;
  equation
    der(phi) = w;
    der(w) = 1 - w;
  end Shaft;

  model Periodic
    Real phi(start = 1);
  equation
    der(phi) = -sin(phi);
  end Periodic;
end Searches;
// run: steady Enzyme --all --json
// json: equilibria.count = 1
// json: equilibria[0].conserved = 2
// json: equilibria[0].values.P = 10000*equilibria[0].values.S within 1e-8
// json: equilibria[0].values.E + equilibria[0].values.ES = 1 within 1e-10
// run: steady Tail --all
// status: 3
// run: steady Tiny --json
// json: equilibria[0].values.c = 1e-9 within 1e-15
// run: steady Tiny --all --json
// json: equilibria.count = 2
// run: steady Shaft
// status: 3
// expect: no derivative depends on phi
// run: steady Periodic --all --json
// json: equilibria.count = 25
// json: equilibria[12].values.phi = 0
