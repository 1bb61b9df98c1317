model ConstantFields "MLS 7.2.3: a constant field follows a record's binding, unless that is not constant"
  record R
    constant Integer n = 1;
    Real x[n];
  end R;
  function make
    input Real t;
    output R r;
  algorithm
    r.x := fill(t, r.n);
  end make;
  R wide(n = 3, x = {1, 2, 3}), copy = wide, made = make(time);
  Real counts = 10*copy.n + made.n;
end ConstantFields;
// run: run
// final: counts = 31
// final: copy.x[3] = 3
// always: made.x[1] = time
