model RecordVectors "MLS 7.2.5 and 5.4: split modifiers inside a function, and a slice through an outer component"
  record R
    Real a, b[2];
  end R;
  function f
    input Real x;
    output Real y;
  protected
    R r[2](a = {1, x}, each b = {5, 6});
  algorithm
    y := r[2].a + r[1].b[2];
  end f;
  model Part
    outer Real level;
  end Part;
  inner Real level = f(time);
  Part parts[3];
  Real total = sum(parts.level);
end RecordVectors;
// run: run
// always: total = 3*(time + 6)
