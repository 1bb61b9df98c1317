model Faults "A fault in a function ends the run with its line"
  parameter Integer fault = 0;
  function endless
    input Real x;
    output Real y = endless(x + 1);
  end endless;
  function f
    input Integer fault;
    input Real x[:];
    output Real y = 0;
  protected
    Real pair[2];
  algorithm
    if fault == 1 then
      y := x[size(x, 1) + 1];
    elseif fault == 2 then
      pair := x;
    elseif fault == 3 then
      y := sqrt(-x[2]);
    elseif fault == 4 then
      y := 1/y;
    elseif fault == 5 then
      y := endless(1);
    elseif fault == 6 then
      y := sum(fill(1, 100000*fault, 100000*fault));
    end if;
    assert(fault <> 7, "seven is unlucky");
  end f;
  Real y = f(fault, {time, 1, 2});
end Faults;
// run: run
// final: y = 0
// run: run -p fault=1
// status: 3
// expect: Faults.mo:15:
// expect: subscript 4 is out of range 1:3
// run: run -p fault=2
// status: 3
// expect: Faults.mo:17:
// expect: the size 3 where 2 is needed
// run: run -p fault=3
// status: 3
// expect: Faults.mo:19:
// expect: sqrt(-1)
// run: run -p fault=4
// status: 3
// expect: Faults.mo:21:
// expect: division by zero
// run: run -p fault=5
// status: 3
// expect: recurses too deeply
// run: run -p fault=5 --engine cc
// status: 3
// expect: recurses too deeply
// run: run -p fault=6
// status: 3
// expect: Faults.mo:25:
// run: run -p fault=7
// status: 3
// expect: seven is unlucky
