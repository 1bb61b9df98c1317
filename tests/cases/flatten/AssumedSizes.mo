model AssumedSizes "MLS 12.4.5: a result of open size takes the size of its use, or of its default"
  record Curve
    Real y[:];
  end Curve;
  function curve
    input Real x;
    output Curve c(y = zeros(2));
  algorithm
    c.y := {x, 2*x};
  end curve;
  function twice
    input Real x;
    output Real y[:];
  algorithm
    y := {x, x};
  end twice;
  Curve c = curve(time);
  Real v[2] = twice(time), w[2];
equation
  w = twice(3*time);
end AssumedSizes;
// run: run
// always: c.y[2] = 2*time
// always: v[2] + w[1] = 4*time
