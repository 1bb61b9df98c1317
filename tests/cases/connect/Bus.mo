model Bus "MLS 9.1.3: added and declared signals, arrays that grow, and buses inside buses"
  connector Input = input Real;
  connector Output = output Real;
  expandable connector Signals end Signals;
  expandable connector Plant
    Real unused;
    Real levels[:];
    Signals inside;
  end Plant;
  block Source parameter Real k = 1; Output y = k*time; end Source;
  block Sink Input u; end Sink;
  model Station
    parameter Integer index;
    Plant bus;
    Source source(k = index), spare if false;
  equation
    connect(source.y, bus.levels[index]);
    connect(spare.y, bus.spare);
  end Station;
  model Panel
    Signals bus;
    Sink speed, level;
  equation
    connect(bus.inside.speed, speed.u);
    connect(level.u, bus.levels[3]);
  end Panel;
  model Motor
    Signals bus;
    Source source(k = 7);
  equation
    connect(source.y, bus.speed);
  end Motor;
  Plant bus;
  Panel panel;
  Station first(index = 1), third(index = 3);
  Motor motor;
equation
  connect(panel.bus, bus);
  connect(first.bus, bus);
  connect(bus, third.bus);
  connect(motor.bus, bus.inside);
end Bus;
// run: run
// always: panel.speed.u = 7*time
// always: panel.level.u = 3*time
// always: third.bus.levels[1] = time
// always: bus.levels[2] = 0
// absent: unused
// absent: bus.spare
