// run: check
model Placement "MLS 8.3.5, 8.3.6, 11.2: where equations and statements may stand"
  Real x(start = 1, fixed = true), y, z, w;
equation
  der(x) = 1;
  reinit(x, 0); // error: misplaced
  when time > 1 then
    2*y = 1; // error: not-assignable
    when time > 2 then // error: misplaced
      z = 1;
    end when;
  end when;
algorithm
  w := 1;
  break; // error: misplaced
  return; // error: misplaced
end Placement;
