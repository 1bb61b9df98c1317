model CallsStayInTheirBranch
  function root
    input Real x;
    output Real y, twice;
  algorithm
    assert(x >= 0, "called outside its branch");
    y := sqrt(x);
    twice := 2*y;
  end root;
  parameter Real p = -1;
  parameter Real table[2] = {1, 2};
  Integer k = if time < 0.5 then 2 else 3;
  Real y = if noEvent(time > 0.5) then root(time - 0.5) else 0;
  Real z = if p > 0 then root(p) else time;
  Real w = if k <= 2 then table[k] else 0;
end CallsStayInTheirBranch;
// run: run
// always: y = sqrt(max(0, time - 0.5)) within 1e-7
// always: z = time
// from 0 to 0.5: w = 2
// from 0.5 to 1: w = 0
