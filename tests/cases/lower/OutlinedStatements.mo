model OutlinedStatements "Statements whose extent the run decides become functions"
  record R
    Real a;
    Real v[2];
    Integer n;
  end R;
  R r, copy;
  Integer c[3](each start = 1, each fixed = true), k;
  Integer n = if time > 0.5 then 3 else 2;
  Real x[4];
algorithm
  r := R(2, {2, 3}, 0);
  copy := r;
  while r.n < 3 loop
    r.n := r.n + 1;
    r.v[1 + mod(r.n, 2)] := r.a*time + r.n;
    copy := r;
  end while;
algorithm
  when sample(0, 0.3) then
    k := 1;
    while k <= 3 loop
      c[k] := pre(c[k]) + k;
      k := k + 1;
    end while;
  end when;
algorithm
  x := zeros(4);
  x[1:n] := fill(time, n);
end OutlinedStatements;
// run: run
// always: copy.v[1] = 2*time + 2
// always: copy.v[2] = 2*time + 3
// final: c[3] = 13
// at 0.25: x[2] + x[3] + x[4] = 0.25
// at 0.75: x[2] + x[3] + x[4] = 1.5
