model ConnectedStates "MLS 17.3.6: the active state drives the connection"
  connector Input = input Real;
  connector Output = output Real;
  block Gain
    parameter Real k;
    Input u;
    Output y = k*u;
  end Gain;
  block Ramp Output y = sample(time, Clock(1, 10)); end Ramp;
  Ramp ramp;
  Gain slow(k = 1), fast(k = 10), meter(k = 1);
equation
  connect(ramp.y, slow.u);
  connect(ramp.y, fast.u);
  connect(slow.y, fast.y);
  connect(fast.y, meter.u);
  initialState(slow);
  transition(slow, fast, ramp.y > 0.45);
end ConnectedStates;
// run: run --interval 0.05
// at 0.45: meter.y = 0.4
// at 0.55: meter.y = 5
// at 0.55: slow.y = 0.4
