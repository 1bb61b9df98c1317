// run: check
model DerivativeOfDiscrete
  Real a, b;
equation
  when time > 0.2 then
    a = 1;
  end when;
  b = der(a); // error: der-of-discrete
end DerivativeOfDiscrete;
