model OverdeterminedArray "MLS 9.4: the input of equalityConstraint says how much is one node of the graph"
  type Angle
    extends Real;
    function equalityConstraint
      input Angle a[:], b[:];
      output Real residue[0];
    end equalityConstraint;
  end Angle;
  connector Terminal
    Angle theta[2];
  end Terminal;
  model Source
    Terminal t;
  equation
    Connections.potentialRoot(t.theta);
    if Connections.isRoot(t.theta) then
      t.theta = {time, 2*time};
    end if;
  end Source;
  model Line
    Terminal p, n;
  equation
    Connections.branch(p.theta, n.theta);
    n.theta = p.theta;
  end Line;
  Source source;
  Line first, second;
equation
  connect(source.t, first.p);
  connect(source.t, second.p);
  connect(first.n, second.n);
end OverdeterminedArray;
// run: run
// always: second.n.theta[2] = 2*time
