model CompileTime "Sizes may come from functions"
  record Grid
    String name;
    Real points[:];
  end Grid;
  function primes
    input Integer limit;
    output Integer found[:];
  algorithm
    for n in 2:limit loop
      if min(cat(1, {1}, {mod(n, p) for p in found})) > 0 then
        found := cat(1, found, {n});
      end if;
    end for;
  end primes;
  function width
    input Grid grid;
    output Integer n = size(grid.points, 1) + (if grid.name == "closed" then 1 else 0);
  end width;
  parameter Integer p[:] = primes(30);
  Real x[width(Grid("closed", {1, 2, 3}))] = fill(time, size(x, 1));
  Real count = size(p, 1), last = p[end];
end CompileTime;
// run: run
// final: count = 10
// final: last = 29
// final: x[4] = 1
