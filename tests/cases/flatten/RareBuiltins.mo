model RareBuiltins "MLS 10.3 and 10.4: the array functions that libraries seldom use"
  record Pair
    Real a, b;
  end Pair;
  function double
    input Real u;
    output Real y = 2*u;
  end double;
  Real v[3] = array(time, 2*time, 3*time);
  Real raised[3, 1] = promote(v, 2);
  Real column[3, 1] = matrix(v);
  Integer rank = ndims(raised);
  Real none[0];
  Real least = min(min(none), time), greatest = max(max(none), time);
  Real kept = pure(double(time));
  Real turned[2, 3] = transpose([v, 2*v]);
  Pair pairs[3] = {Pair(v[i], i) for i};
  Real implied = sum(if time < 2 then -double(v[i]) + sum({j for j in 1:i}) else 0 for i);
end RareBuiltins;
// run: run
// always: raised[2,1] = 2*time
// always: column[3,1] = 3*time
// always: rank = 2
// always: least = time
// always: greatest = time
// always: kept = 2*time
// always: turned[2,3] = 6*time
// always: pairs[2].a = 2*time
// always: pairs[3].b = 3
// always: implied = 10 - 12*time
