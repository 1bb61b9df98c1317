// run: check
// expect: did you mean 'height'?
// expect: did you mean 'start'?
model WrongNames "MLS 5.3 and 7.2: every mistake is reported in one pass"
  model Tank
    parameter Real height = 1;
    final parameter Real area = 1;
  protected
    parameter Real secret = 1;
  end Tank;
  model Peeker
    Real seen = local; // error: not-constant
  end Peeker;
  parameter Real local = 1;
  Tank a(hieght = 2); // error: unknown-name
  Tank b(area = 2); // error: final-modified
  Tank c(secret = 2); // error: protected-access
  Tank d(height = 1, height = 2); // error: duplicate-modifier
  Tnak e; // error: unknown-name
  Real x(strat = 1); // error: unknown-attribute
  Real s = a.secret; // error: protected-access
  Real y = Tank; // error: not-a-value
  local z; // error: not-a-class
  Real w = Tank.height; // error: not-a-package
  Peeker peeker;
end WrongNames;
