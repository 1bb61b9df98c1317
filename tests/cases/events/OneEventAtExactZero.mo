model OneEventAtExactZero "v > 0 and v < 0 change together, also where the search lands on v = 0"
  Real v(start = 0.1, fixed = true);
  Integer direction = if v > 0 then 1 elseif v < 0 then -1 else 0;
equation
  der(v) = -3*sin(time) - 1;
end OneEventAtExactZero;
// run: run
// always: abs(direction) = 1
// final: direction = -1
