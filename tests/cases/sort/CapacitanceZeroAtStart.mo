model CapacitanceZeroAtStart "A coefficient that is zero only in a region is kept"
  function extra
    input Real v, offset;
    output Real capacitance = offset;
  algorithm
    for i in 1:1 loop
      capacitance := capacitance + (if v > 1 then 1 else 0);
    end for;
  end extra;
  parameter Real offset = 0;
  Real v(start = 0, fixed = true), i;
equation
  i = extra(v, offset)*der(v);
  der(v) + i = 1;
end CapacitanceZeroAtStart;
// run: run --stop 3
// final: v = 2
