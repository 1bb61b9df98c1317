model Dynamics
  import Simcc.Blocks.*;
  Integrator integrator(k = 2, y_start = 1, u = 1);
  FirstOrder lag(k = 2, T = 0.5, u = 1);
  TransferFunction twoLags(b = {4}, a = {2, 6, 4}, u = 1);
  TransferFunction lead(b = {2, 1}, a = {1, 1}, u = 1);
  PID pid(kp = 2, ki = 3, kd = 0.5, Tf = 0.1, u = time);
  PID limited(kp = 0, ki = 1, yMax = 1, Tt = 0.1, u = 1);
end Dynamics;
// run: run --stop 4
// always: integrator.y = 1 + 2*time
// always: lag.y = 2*(1 - exp(-2*time))
// always: twoLags.y = (1 - exp(-time))^2
// always: lead.y = 1 + exp(-time)
// always: pid.y = 2*time + 1.5*time^2 + 0.5*(1 - exp(-10*time))
// always: limited.y = min(time, 1)
// final: limited.integral = 1.1
