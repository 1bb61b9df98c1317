model GuardedRelation "A relation is not evaluated outside its branch"
  function root
    input Real x;
    output Real y;
  algorithm
    assert(x > 0, "evaluated outside its branch");
    y := sqrt(x);
  end root;
  Real x = time - 0.5;
  Real y = if x > 0.01 then (if root(x) > 0.5 then 2 else 1) else 0;
end GuardedRelation;
// run: run
// at 0.4: y = 0
// at 0.6: y = 1
// at 0.8: y = 2
// run: show dae
// expect: x = time - 0.5;
// expect: then GuardedRelation.root(x) else 0)
