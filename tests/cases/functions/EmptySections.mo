model EmptySections "an empty section of a function hides no other"
  function twice
    input Real x;
    output Real y;
  algorithm
  algorithm
    y := 2*x;
  end twice;
  function same
    extends twice;
  algorithm
  end same;
  Real a = twice(time), b = same(time);
end EmptySections;
// run: run
// always: a = 2*time
// always: b = 2*time
