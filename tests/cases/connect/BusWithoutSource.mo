// run: check
model BusWithoutSource "MLS 9.1.3: a mistyped signal is not taken for zero"
  connector Input = input Real;
  connector Output = output Real;
  expandable connector Signals end Signals;
  block Source Output y = time; end Source;
  block Sink Input u; end Sink;
  Signals bus;
  Source source;
  Sink sink;
equation
  connect(source.y, bus.speed);
  connect(bus.sped, sink.u); // error: undriven-signal
end BusWithoutSource;
