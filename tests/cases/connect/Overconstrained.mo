model Overconstrained "MLS 9.4: a ring is cut once, the definite root wins, and rooted follows the tree"
  type Angle
    extends Real;
    function equalityConstraint
      input Angle a, b;
      output Real residue[0];
    algorithm
    end equalityConstraint;
  end Angle;
  connector Port Angle angle; end Port;
  model Anchor
    parameter Boolean isDefinite;
    Port port;
    Boolean isRoot = Connections.isRoot(port.angle);
  equation
    if isDefinite then
      Connections.root(port.angle);
    else
      Connections.potentialRoot(port.angle, priority = 1);
    end if;
    if Connections.isRoot(port.angle) then
      port.angle = if isDefinite then time else -1;
    end if;
  end Anchor;
  model Turn
    parameter Real by;
    Port a, b;
    Boolean isRooted = Connections.rooted(a.angle);
  equation
    Connections.branch(a.angle, b.angle);
    b.angle = a.angle + by;
  end Turn;
  Anchor spare(isDefinite = false), anchor(isDefinite = true), alone(isDefinite = false);
  Turn out(by = 2), back(by = -2), reversed(by = 5);
equation
  connect(anchor.port, out.a);
  connect(out.b, back.a);
  connect(back.b, anchor.port);
  connect(spare.port, out.b);
  connect(spare.port, back.a);
  connect(reversed.b, out.b);
end Overconstrained;
// run: run
// always: spare.port.angle = time + 2
// always: reversed.a.angle = time - 3
// final: spare.isRoot = false
// final: alone.isRoot = true
// final: out.isRooted = true
// final: reversed.isRooted = false
