model InitialInsideCall "MLS 8.6: only a when that names initial() itself is active at the start"
  function same
    input Boolean b;
    output Boolean c = b;
  end same;
  Integer direct(start = 0, fixed = true), hidden(start = 0, fixed = true), after(start = 0, fixed = true);
equation
  when {initial(), time > 2} then
    direct = pre(direct) + 1;
  end when;
  when same(initial()) then
    hidden = 1;
  end when;
  when not initial() then
    after = pre(after) + 1;
  end when;
end InitialInsideCall;
// run: run
// final: direct = 1
// final: hidden = 0
// final: after = 1
