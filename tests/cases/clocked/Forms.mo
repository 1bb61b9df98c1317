model Forms "MLS 16.7: arrays, records, algorithms, if-equations and calls on a clock"
  record Pair Real a(start = 1); Integer b(start = 5); end Pair;
  type Mode = enumeration(low, high);
  function swap input Real u, v; output Real p = v, q = u; end swap;
  Clock clocks[2] = {Clock(1, 4), subSample(clocks[1], 2)};
  Real t = sample(time, clocks[1]);
  Real line[3](start = {1, 2, 3}), doubled[3], p, q, chosen, slow(start = 0), total;
  Pair pair, old;
  Mode mode(start = Mode.high), before;
  Boolean odd(start = false);
  Integer count(start = 0);
equation
  line = cat(1, {t}, previous(line[1:2]));
  doubled = {2*previous(line[i]) for i in 1:3};
  old = previous(pair);
  pair = Pair(old.a + t, old.b + 1);
  (p, q) = swap(t, 1);
  mode = if t < 0.6 then Mode.low else Mode.high;
  before = previous(mode);
  odd = not previous(odd);
  if odd then
    chosen = t;
  else
    chosen = -t;
  end if;
  when clocks[2] then
    slow = previous(slow) + 1;
    assert(slow < 10, "too many");
  end when;
algorithm
  total := 0;
  for i in 1:3 loop
    total := total + previous(line[i]);
  end for;
  count := previous(count) + integer(4*t);
end Forms;
// run: run --interval 0.1
// at 0.1: line[3] = 2
// at 0.1: total = 6
// at 0.1: before = 2
// at 0.3: doubled[2] = 2
// at 0.3: chosen = -0.25
// at 0.8: line[3] = 0.25
// at 0.8: pair.a = 2.5
// at 0.8: pair.b = 9
// at 0.8: q = 0.75
// at 0.8: mode = 2
// at 0.8: before = 1
// at 0.8: slow = 2
// at 0.8: count = 6
// run: run --interval 0.1 -p 'slow.start=4'
// at 0.8: slow = 6
// shell: simcc build "$CASE" -o program && ./program --interval 0.1 -p 'slow.start=4'
// at 0.8: slow = 6
