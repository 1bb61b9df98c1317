// run: check
model UnbalancedBranches "MLS 8.3.4"
  Real a, b;
equation
  if time < 0.5 then // error: if-branches
    a = 1;
    b = 2;
  else
    a = 2;
  end if;
end UnbalancedBranches;
