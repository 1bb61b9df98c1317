model IntegerFromFunction "A change in what a function gives an Integer or a Boolean is an event"
  function largest
    input Real u[:];
    output Integer at = 1;
  algorithm
    for i in 2:size(u, 1) loop
      if u[i] > u[at] then
        at := i;
      end if;
    end for;
  end largest;
  function exceeds
    input Real u, limit;
    output Boolean yes = u > limit;
  end exceeds;
  Real u[3] = {1, 2*time, 4*time - 1.5};
  Integer leader = largest(u); // warning: not-discrete
  Real top = u[leader];
  discrete Real passed(start = -1, fixed = true);
equation
  when exceeds(top, 2) then // warning: not-discrete
    passed = time;
  end when;
end IntegerFromFunction;
// run: run
// always: top = max(1, max(2*time, 4*time - 1.5))
// final: passed = 0.875 within 1e-9
