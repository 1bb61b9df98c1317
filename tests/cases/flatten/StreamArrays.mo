model StreamArrays "MLS 15.3: actualStream of an array follows the direction of the flow"
  connector Port
    Real p;
    flow Real m;
    stream Real c[2];
  end Port;
  model Pump
    Port port(m = 0.5 - time, c = {1, 2});
    Real carried[2] = actualStream(port.c);
  end Pump;
  model Basin
    Port port(p = 1, c = {10, 20});
  end Basin;
  Pump pump;
  Basin basin;
equation
  connect(pump.port, basin.port);
end StreamArrays;
// run: run
// from 0 to 0.5: pump.carried[2] = 20
// from 0.5 to 1: pump.carried[1] = 1
