package Limits "Past a limit comes a quick refusal"
  model Recursive
    Recursive left, right;
  end Recursive;
  model Endless
    parameter Integer depth = 0;
    Endless left(depth = depth + 1) if depth >= 0, right(depth = depth + 1) if depth >= 0;
  end Endless;
  model Huge
    Real x[100000, 100000];
  end Huge;
  model HugeValue
    Real x = sum(zeros(100000, 100000));
  end HugeValue;
  model HugeLoop
    Real x;
  equation
    for i in 1:2000000000 loop
      x = i;
    end for;
  end HugeLoop;
  model HugeNest
    Real x = 1;
  equation
    for i in 1:1000000, j in 1:1000000 loop
      x = i;
    end for;
  end HugeNest;
  model HugeComprehension
    Real x = sum(sum(1:i) for i in 1:100000, j in 1:100000);
  end HugeComprehension;
  model RecursiveRecord
    record R
      R inside;
    end R;
    function f
      output Real y = 1;
    protected
      R r;
    end f;
    Real x = f();
  end RecursiveRecord;
end Limits;
// run: check Limits.Recursive
// status: 1
// expect: contains itself
// run: check Limits.Endless
// status: 1
// expect: nest more than 200 deep
// run: check Limits.Huge
// status: 1
// expect: [limit]
// run: check Limits.HugeValue
// status: 1
// expect: [limit]
// run: check Limits.HugeLoop
// status: 1
// expect: [limit]
// run: check Limits.HugeNest
// status: 1
// expect: [limit]
// run: check Limits.HugeComprehension
// status: 1
// expect: [limit]
// run: check Limits.RecursiveRecord
// status: 1
// expect: [limit]
