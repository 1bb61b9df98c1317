model Streams "MLS 15.2: mixing, through a level of hierarchy, with one port that can only receive"
  connector Port Real p; flow Real m; stream Real h; end Port;
  model Feed
    parameter Real m, h;
    Port port;
    Real seen = inStream(port.h);
  equation
    port.m = -m;
    port.h = h;
  end Feed;
  model Drain
    Port port(m(min = 0));
    Real seen = inStream(port.h), actual = actualStream(port.h);
  equation
    port.p = 1;
    port.h = 1000;
  end Drain;
  model Station
    Port port;
    Feed a(m = 1, h = 10), b(m = 3, h = 30);
  equation
    connect(a.port, port);
    connect(b.port, port);
  end Station;
  model Plug Port port; Real seen = inStream(port.h); equation port.p = 0; port.h = 7; end Plug;
  Station station;
  Feed c(m = 4, h = 5);
  Drain drain;
  Plug plug;
equation
  connect(station.port, drain.port);
  connect(c.port, drain.port);
end Streams;
// run: run
// tolerance: 1e-8
// final: station.port.h = 25
// final: drain.seen = 15
// final: drain.actual = 15
// final: c.seen = 25
// final: station.a.seen = 30
// final: plug.seen = 7
