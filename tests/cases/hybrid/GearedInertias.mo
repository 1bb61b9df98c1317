model GearedInertias "Three rigidly coupled inertias act as one of 1 + (8 + 4)/2^2"
  import Simcc.Rotational.*;
  Torque drive(u = 4*cos(time));
  Inertia motor(J = 1, phi(fixed = true), w(fixed = true));
  Gear gear(ratio = 2);
  Inertia load(J = 8), wheel(J = 4);
equation
  connect(drive.flange, motor.a);
  connect(motor.b, gear.a);
  connect(gear.b, load.a);
  connect(load.b, wheel.a);
end GearedInertias;
// run: run --stop 10
// always: motor.w = sin(time)
// always: wheel.phi = (1 - cos(time))/2
// always: wheel.a.tau = 2*cos(time)
// run: check --json
// json: states.count = 2
