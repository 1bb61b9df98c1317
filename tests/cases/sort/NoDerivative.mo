// run: check
model NoDerivative
  function bessel
    input Real x;
    output Real y;
  external "C" y = j0(x);
  end bessel;
  Real x, v;
equation
  v = der(x);
  x = bessel(time); // error: not-differentiable
end NoDerivative;
