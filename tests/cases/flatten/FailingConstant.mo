model FailingConstant "A constant that no structure needs is left to the run if its function fails or works too long"
  function checked
    input Real x;
    output Real y;
  algorithm
    assert(x > 0, "not positive");
    y := x;
  end checked;
  constant Real c = checked(-1);
  Real x = c;
end FailingConstant;
// run: check
// run: run
// status: 3
// expect: not positive
