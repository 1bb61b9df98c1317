// run: check
model EndlessAtCompileTime
  function never
    output Integer n = 1;
  algorithm
    while n > 0 loop // error: evaluation-failed
      n := n + 1;
    end while;
  end never;
  Real x[never()];
end EndlessAtCompileTime;
// expect: the limit at compile time
