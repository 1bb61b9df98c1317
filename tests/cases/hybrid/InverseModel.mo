model InverseModel "The motion of the far mass is given, and the force that causes it is sought"
  import Simcc.Translational.*;
  Force drive;
  Mass near(m = 1), far(m = 2);
  Spring spring(k = 4);
equation
  connect(drive.flange, near.a);
  connect(near.b, spring.a);
  connect(spring.b, far.a);
  far.s = sin(time);
end InverseModel;
// run: run --stop 10
// tolerance: 1e-10
// always: near.s = sin(time)/2
// always: drive.u = -2.5*sin(time)
// run: check --json
// json: states.count = 0
