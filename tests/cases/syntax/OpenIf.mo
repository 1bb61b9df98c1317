// run: check
// expect: expected 'end if;'
// expect: 'elseif' does not
model OpenIf
  Real x;
equation
  if time > 1 then
    x = 1;
  else if time > 2 then
    x = 2;
  end if;
end OpenIf; // error: syntax
