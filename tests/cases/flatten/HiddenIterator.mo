model HiddenIterator "MLS 11.2.2.1: an inner iterator of the same name says nothing about the outer range"
  parameter Real y[2] = {1, 2};
  parameter Integer n[3] = {1, 2, 3};
  Real x[3], z[3], total;
equation
  for i loop
    x[i] = sum(y[i] for i) + max({y[i] for i});
  end for;
algorithm
  total := 0;
  for i loop
    z[i] := i;
    for i loop
      total := total + y[i];
    end for;
  end for;
  for i loop
    for j in 1:n[i] loop
      total := total + 1;
    end for;
  end for;
end HiddenIterator;
// run: run
// always: x[3] = 5
// always: z[3] = 3
// always: total = 15
