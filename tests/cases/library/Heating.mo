model Heating "A heated body in a room, and a hot one that radiates into space"
  import Simcc.Thermal.*;
  Heater heater(u = 20);
  HeatCapacitor body(C = 4, T(start = 300, fixed = true)), probe(C = 1, T(start = 1000, fixed = true));
  Conductor wall(G = 2);
  TemperatureSource room(u = 300);
  TemperatureSensor sensor;
  Radiation radiation(A = 0.01);
  FixedTemperature space(T = 0);
equation
  connect(heater.port, body.port);
  connect(body.port, wall.a);
  connect(wall.b, room.port);
  connect(body.port, sensor.port);
  connect(probe.port, radiation.a);
  connect(radiation.b, space.port);
end Heating;
// run: run --stop 10
// always: sensor.y = 310 - 10*exp(-time/2) within 0.005
// always: probe.T = (1e-9 + 3*5.670374419e-10*time)^(-1/3)
