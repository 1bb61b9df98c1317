model Redeclarations "MLS 7.3: classes are looked up in instances"
  partial package Medium
    constant Integer n = 1;
    replaceable record State
      Real p;
    end State;
    replaceable partial function density
      input State state;
      output Real d;
    end density;
    function volume
      input State state;
      output Real v = 1/density(state);
    end volume;
  end Medium;
  package Gas
    extends Medium(n = 2);
    redeclare record extends State
      Real T;
    end State;
    redeclare function extends density
    algorithm
      d := n*state.p/state.T;
    end density;
  end Gas;
  model Source
    parameter Real k = 1;
    Real y = k;
  end Source;
  model Double
    parameter Real k = 1;
    Real y = 2*k;
  end Double;
  model Vessel
    replaceable package M = Medium;
    replaceable Source implied(k = 5);
    replaceable Source stated(k = 5) constrainedby Source(k = 7);
    M.State state;
    Real v[M.n] = fill(M.volume(state), M.n);
  end Vessel;
  Vessel vessel(redeclare package M = Gas, redeclare Double implied, redeclare Double stated, state(p = 4, T = 2));
end Redeclarations;
// run: run
// final: vessel.v[2] = 0.25
// final: vessel.implied.y = 10
// final: vessel.stated.y = 14
