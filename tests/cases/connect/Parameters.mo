model Parameters "MLS 9.3: connected parameters are compared, not equated"
  connector Port parameter Real k = 1; Real v; flow Real i; end Port;
  model Part Port p; equation p.i = p.v - p.k; end Part;
  Part a, b;
equation
  connect(a.p, b.p);
end Parameters;
// run: run
// final: a.p.v = 1
// run: run -p b.p.k=2
// status: 3
// expect: different values
