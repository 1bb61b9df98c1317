model RectifierBridge "Four diodes switch inside one algebraic loop"
  import Simcc.Electrical.*;
  SineVoltage mains(V = 10, f = 50);
  Resistor line(R = 1), load(R = 100);
  Diode d[4](each Ron = 1e-7, each Goff = 1e-8);
  Capacitor smoothing(C = 1e-3, v(fixed = true));
  Ground ground;
equation
  connect(mains.p, line.p);
  connect(line.n, d[1].p);
  connect(line.n, d[2].n);
  connect(mains.n, d[3].p);
  connect(mains.n, d[4].n);
  connect(d[1].n, smoothing.p);
  connect(d[3].n, smoothing.p);
  connect(d[2].p, smoothing.n);
  connect(d[4].p, smoothing.n);
  connect(load.p, smoothing.p);
  connect(load.n, smoothing.n);
  connect(mains.n, ground.p);
  annotation(experiment(StopTime = 0.1));
end RectifierBridge;
// Reference: C*der(v) = max(abs(mains) - v, 0)/1 - v/100, by SciPy's DOP853 method at a tolerance of 1e-11.
// run: run
// at 0.005: load.v = 9.0455589015
// at 0.01: load.v = 9.0903929825
// at 0.05: load.v = 9.2585495254
// final: load.v = 9.2585592336
// always: d[1].i >= 0 within 1e-5
