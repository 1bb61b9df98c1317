model LateInline "MLS 12.7.1: the position is driven by a signal that brings its own derivative"
  function position
    input Real signals[2], dummy;
    output Real s;
  algorithm
    s := signals[1];
    annotation(derivative(noDerivative = signals) = speed, InlineAfterIndexReduction = true);
  end position;
  function speed
    input Real signals[2], dummy, dummy_der;
    output Real v;
  algorithm
    v := signals[2];
    annotation(InlineAfterIndexReduction = true);
  end speed;
  Real s, v, x, rate;
equation
  s = position({time^2, 2*time}, time);
  v = der(s);
  sin(time) = position({x, rate}, time);
  rate = der(x);
end LateInline;
// run: run
// always: v = 2*time
// always: x = sin(time)
// always: rate = cos(time)
