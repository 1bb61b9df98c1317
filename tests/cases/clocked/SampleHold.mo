model SampleHold "MLS 16.4 and 16.5.1: previous, sample as the left limit, and hold before the first tick"
  parameter Real period = 0.25;
  Clock clock = Clock(period);
  Real sampled = sample(time, clock);
  Real total(start = 10) = previous(total) + sampled;
  Real late(start = 7) = 1 + shiftSample(sampled, 1, 2);
  Real held = hold(late);
  Real echo = sample(hold(total), clock);
  Real step = interval(sampled);
  Boolean first = firstTick(sampled);
  Real root;
equation
  root^3 + root = 10*sampled/period;
end SampleHold;
// run: run --interval 0.05
// at 0.1: total = 10
// at 0.1: first = true
// at 0.1: held = 7
// at 0.2: held = 1
// at 0.3: root = 2
// at 0.3: first = false
// at 0.8: total = 11.5
// at 0.8: echo = 10.75
// at 0.8: held = 1.5
// at 0.8: step = 0.25
// run: run --start 1 --stop 2 --interval 0.05 -p period=0.5
// at 1.6: total = 12.5
