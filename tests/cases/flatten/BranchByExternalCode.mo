model BranchByExternalCode "External code is run at compile time where it decides how many equations there are"
  function magnitude
    input Real x;
    output Real y;
    external "C" y = fabs(x);
  end magnitude;
  parameter Real chosen[2] = {magnitude(0), magnitude(-1)};
  Real y;
equation
  for i in 1:2 loop
    if chosen[i] > 0.5 then
      y = i*time;
    end if;
  end for;
end BranchByExternalCode;
// run: run
// always: y = 2*time
