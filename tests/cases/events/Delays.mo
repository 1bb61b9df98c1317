model Delays "MLS 3.7.4.1"
  Real x(start = 1, fixed = true) "By the method of steps, a polynomial on each unit interval";
  Real wave = delay(sin(50*time), 0.3);
  Real pulse = delay(if time > 0.5 and time < 0.6 then 1 else 0, 0.25);
  Real stretched = delay(if time > 1 then 1 else 0, time/2, 2);
equation
  der(x) = -delay(x, 1);
end Delays;
// run: run --stop 3
// from 0 to 1: x = 1 - time within 1e-6
// from 1 to 2: x = 1 - time + (time - 1)^2/2 within 1e-5
// final: x = -1/6 within 1e-5
// from 0.3 to 3: wave = sin(50*(time - 0.3)) within 1e-5
// before 0.75: pulse = 0 within 0
// at 0.75: pulse = 1 within 0
// from 0.75 to 0.849: pulse = 1 within 0
// from 0.851 to 3: pulse = 0 within 0
// from 0 to 1.999999: stretched = 0 within 0
// from 2.000001 to 3: stretched = 1 within 0
