// run: check
model TwoSources "MLS 9.3"
  connector Input = input Real;
  connector Output = output Real;
  block Source Output y = 1; end Source;
  block Sink Input u; end Sink;
  Source a, b;
  Sink sink;
equation
  connect(a.y, sink.u);
  connect(sink.u, b.y); // error: connect-sources
end TwoSources;
