model LongModifiers "MLS 7.2.5: a long array is computed once, not once for each element that takes an item of it"
  model Cell
    parameter Real k, offset;
    input Real u;
    Real y = u + k + offset;
  end Cell;
  function steps
    input Integer n;
    input Real size;
    output Real y[n];
  algorithm
    for i in 1:n loop
      y[i] := i*size;
    end for;
  end steps;
  model Line
    parameter Real a = 1;
    Cell cells[200](k = steps(200, a), offset = linspace(0, 199, 200), u = cat(1, {time}, cells[1:199].y));
  end Line;
  Line lines[2](a = {1, 2});
  parameter Real forgotten(start = 3); // warning: no-value
end LongModifiers;
// run: run --stop 1 --interval 1
// final: lines[1].cells[200].y = 1 + 200*201/2 + 199*200/2
// final: lines[2].cells[200].y = 1 + 200*201 + 199*200/2
// run: show flat
// expect: 'modifier 2'
// absent: 'modifier 3'
