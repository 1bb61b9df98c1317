// run: check
model WrongTypes "MLS 3, 6.7 and 10"
  type Colour = enumeration(red, green);
  Real v[3] = {1, 2, 3};
  Integer half = 1/2; // error: type-mismatch
  Real short[2] = v; // error: size-mismatch
  Real added[3] = v + 1; // error: size-mismatch
  Real beyond = v[4]; // error: subscript-range
  Real deep = v[1, 1]; // error: too-many-subscripts
  Real mixed[2] = {1, true}; // error: type-mismatch
  Real branches = if time > 1 then 1 else "one"; // error: type-mismatch
  Colour colour = 1; // error: type-mismatch
  parameter Real early = time; // error: variability
  Real late(start = time) = 1; // error: variability
  Real derived = der(half); // error: type-mismatch
  Real last = size(v, 2); // error: subscript-range
  Real w[3];
equation
  for i in 1:3 loop
    w[i] = v[i + 1]; // error: subscript-range
  end for;
  for i in 1:half loop // error: variability
  end for;
  when time > 1 then
    2*last = 1; // error: not-assignable
  end when;
end WrongTypes;
