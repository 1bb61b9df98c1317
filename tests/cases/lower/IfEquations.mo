model IfEquations "MLS 8.3.4"
  Real a, b, c;
  Boolean late;
equation
  if time < 0.5 then
    a = 1;
    late = false;
    b + c = 3;
    b - c = time;
    assert(time <= 0.5, "checked outside its branch");
  else
    2*b = 4;
    c + b = a;
    time = a;
    late = true;
  end if;
end IfEquations;
// run: run
// from 0 to 0.5: b = (3 + time)/2
// from 0.5 to 1: c = time - 2
// at 0.25: late = false
// at 0.75: late = true
