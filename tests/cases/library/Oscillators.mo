model Oscillators "The same damped or free oscillation in three domains"
  import Simcc.Electrical;
  import Simcc.Rotational;
  import Simcc.Translational;
  Translational.Fixed wall;
  Translational.Spring spring(k = 5);
  Translational.Damper damper(d = 2);
  Translational.Mass mass(s(fixed = true), v(start = 2, fixed = true));
  Translational.PositionSensor position;
  Translational.SpeedSensor speed;
  Rotational.Fixed housing;
  Rotational.Spring shaft(k = 4);
  Rotational.Inertia disc(phi(start = 1, fixed = true), w(fixed = true));
  Electrical.CurrentSource source(u = 1);
  Electrical.Capacitor capacitor(v(fixed = true));
  Electrical.Inductor inductor(i(fixed = true));
  Electrical.Ground ground;
equation
  connect(wall.flange, spring.a);
  connect(wall.flange, damper.a);
  connect(spring.b, mass.a);
  connect(damper.b, mass.a);
  connect(mass.b, position.flange);
  connect(mass.b, speed.flange);
  connect(housing.flange, shaft.a);
  connect(shaft.b, disc.a);
  connect(source.n, capacitor.p);
  connect(source.n, inductor.p);
  connect(source.p, ground.p);
  connect(capacitor.n, ground.p);
  connect(inductor.n, ground.p);
end Oscillators;
// run: run --stop 5
// always: position.y = exp(-time)*sin(2*time)
// always: speed.y = exp(-time)*(2*cos(2*time) - sin(2*time))
// always: disc.phi = cos(2*time)
// always: capacitor.v = sin(time)
