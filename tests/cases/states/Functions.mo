model Functions "The text defines the functions that it calls"
  type Mode = enumeration(plain, doubled);
  constant Real weights[2] = {2, 3};
  record Pair
    Real a;
    Real b[2];
  end Pair;
  function total
    input Real v[:];
    output Real s = 0;
  algorithm
    for i in 1:size(v, 1) loop
      s := s + v[i];
    end for;
  end total;
  function several
    input Real m[:, :];
    input Integer n;
    input Boolean negate;
    input String label;
    output Real rows[size(m, 1)];
    output Integer count = 0;
    output Boolean isLong;
    output String longer;
  algorithm
    assert(n > 0, label, AssertionLevel.warning);
    while count < n loop
      count := count + 1;
    end while;
    for i in 1:size(m, 1) loop
      rows[i] := (if negate then -1 else 1)*weights[i]*total(m[i, :]);
    end for;
    isLong := label == "long";
    longer := label + "er";
  end several;
  function scaled
    input Pair p;
    input Mode mode;
    output Pair q;
  algorithm
    q := p;
    for i in 1:Integer(mode) - 1 loop
      q.b := 2*q.b;
    end for;
    if mode == Mode.doubled then
      q.a := 2*q.a;
    end if;
  end scaled;
  function check
    input Real x;
  algorithm
    assert(x < 10, "too large");
  end check;
  parameter Integer n = 2;
  Real x(start = 1, fixed = true), r[2];
  Integer count;
  Boolean isLong;
  String longer;
  Pair q = scaled(Pair(x, {time, 1}), Mode.doubled);
equation
  der(x) = -total({x, x});
  r = several([x, 1; time, 2], n + 1, true, "long");
  (, count, isLong, longer) = several([1, 1; 2, 2], n + 1, false, "long");
  check(x);
end Functions;
// shell: simcc show states "$CASE" > Shown.mo && simcc run Shown.mo | tr -d "'"
// always: x = exp(-2*time)
// always: r[1] = -2*(exp(-2*time) + 1)
// always: r[2] = -3*(time + 2)
// always: count = 3
// always: isLong = true
// always: q.a = 2*exp(-2*time)
// always: q.b[1] = 2*time
