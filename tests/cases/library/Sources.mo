model Sources
  import Simcc.Blocks.*;
  Constant level(k = 3);
  Step jump(height = 2, offset = 1, startTime = 0.5);
  Ramp ramp(height = 4, duration = 2, offset = 1, startTime = 1);
  Sine sine(amplitude = 2, f = 0.5, phase = 1, offset = 1);
  Pulse pulse(amplitude = 2, period = 1, duty = 0.25, startTime = 1);
  TimeTable profile(table = [1, 5; 2, 7; 2, 0; 3, 1]);
end Sources;
// run: run --stop 4
// always: level.y = 3
// before 0.5: jump.y = 1
// at 0.5: jump.y = 3
// always: ramp.y = 1 + 2*max(0, min(2, time - 1))
// always: sine.y = 1 + 2*sin(pi*time + 1)
// from 0 to 1: pulse.y = 0
// from 2 to 2.25: pulse.y = 2
// from 2.25 to 3: pulse.y = 0
// from 0 to 2: profile.y = 5 + 2*max(0, time - 1)
// from 2 to 4: profile.y = min(1, time - 2)
// run: run --start 2.1 --stop 3
// from 2.1 to 2.25: pulse.y = 2
// from 2.25 to 3: pulse.y = 0
