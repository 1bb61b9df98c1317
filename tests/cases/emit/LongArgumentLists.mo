model LongArgumentLists "The arguments of a call and the items of a selection, as data"
  function moments
    input Real x[:];
    output Real first = 0, second = 0;
  algorithm
    for i in 1:size(x, 1) loop
      assert(x[i] < 1e6, "too large");
      first := first + x[i];
      second := second + x[i]^2;
    end for;
  end moments;
  parameter Real table[60] = {-i*i for i in 1:60};
  Integer k = 1 + integer(59*time);
  Real first, second, picked = table[k], negated = {-table[i] for i in 1:60}*{if i == 2 then 1 else 0 for i in 1:60};
equation
  (first, second) = moments({if i == 1 then 1 elseif i == 2 then -time else i*time for i in 1:50});
end LongArgumentLists;
// run: run
// always: picked = -k^2
// always: negated = 4
// always: first = 1 + 1271*time
// always: second = 1 + 42921*time^2
