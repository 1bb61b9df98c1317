model Structure "Only what decides structure is folded, and -p can change even that"
  parameter Integer n = 2;
  parameter Boolean doubles = false;
  parameter Real k = 1, evaluated = 3 annotation(Evaluate = false);
  final parameter Integer m = n + 1;
  Real x[m] = fill(k*evaluated, m);
  Real y, third = if n > 3 then x[5] else -1;
  Real count = size(x, 1);
equation
  if doubles then
    y = 2*sum(x);
  else
    y = sum(x);
  end if;
end Structure;
// run: run
// final: y = 9
// final: third = -1
// run: run -p n=4 -p doubles=true -p k=2
// final: count = 5
// final: y = 60
// final: third = 6
// run: run -p m=7
// status: 2
