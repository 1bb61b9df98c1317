model Hierarchy "MLS 9.2: outside flows are subtracted, open flows are zero, and a repeated connection adds nothing"
  connector Pin Real v; flow Real i; end Pin;
  model Load Pin p; parameter Real g = 1; equation p.i = g*p.v; end Load;
  model Pair
    Pin p, spare;
    Load a(g = 2), b(g = 3);
  equation
    connect(p, a.p);
    connect(a.p, b.p);
    connect(b.p, p);
    connect(spare, p);
  end Pair;
  model Source Pin p; equation p.v = time; end Source;
  Source source;
  Pair pair;
equation
  connect(source.p, pair.p);
end Hierarchy;
// run: run
// always: pair.p.i = 5*time
// always: source.p.i = -5*time
// always: pair.spare.i = 0
// always: pair.spare.v = time
