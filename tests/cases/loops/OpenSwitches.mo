model OpenSwitches "Between two open ideal switches the potential is free, but the rest is determined"
  Boolean closed = time < 0.5;
  Real middle, load, first, second;
equation
  0 = if closed then middle - 10 else first;
  0 = if closed then load - middle else second;
  first = second + 0*middle;
  load = 2*second;
end OpenSwitches;
// run: run
// from 0 to 0.5: second = 5
// from 0.5 to 1: load = 0
