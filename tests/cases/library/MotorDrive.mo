model MotorDrive "A switch connects a motor to a battery"
  import Simcc.Electrical;
  import Simcc.Rotational;
  Electrical.ConstantVoltage battery(V = 6);
  Electrical.Switch contact(Ron = 2, Goff = 0);
  Simcc.Blocks.Step command(startTime = 1);
  Electrical.CurrentSensor ammeter;
  Electrical.VoltageSensor voltmeter;
  Electrical.Motor motor(k = 2);
  Electrical.Ground ground;
  Rotational.Inertia rotor(J = 3, phi(fixed = true), w(fixed = true));
  Rotational.Damper bearing(d = 1);
  Rotational.Fixed housing;
  Rotational.SpeedSensor speed;
  Rotational.AngleSensor angle;
equation
  connect(command.y, contact.u);
  connect(battery.p, contact.p);
  connect(contact.n, ammeter.p);
  connect(ammeter.n, motor.p);
  connect(motor.n, ground.p);
  connect(battery.n, ground.p);
  connect(voltmeter.p, motor.p);
  connect(voltmeter.n, motor.n);
  connect(motor.flange, rotor.a);
  connect(rotor.b, bearing.a);
  connect(bearing.b, housing.flange);
  connect(rotor.b, speed.flange);
  connect(rotor.b, angle.flange);
end MotorDrive;
// Once the switch is closed, 3*der(w) = 6 - 3*w.
// run: run --stop 5
// always: speed.y = 2*(1 - exp(-max(0, time - 1)))
// always: angle.y = 2*max(0, time - 1) - speed.y
// always: voltmeter.y = 2*speed.y
// from 1 to 5: ammeter.y = 3 - speed.y
