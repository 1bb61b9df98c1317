model Strings "MLS 3.7.1"
  type Colour = enumeration(red, green);
  Colour colour = if time < 0.5 then Colour.red else Colour.green;
  Integer n = if time < 0.5 then 1 else 1234567;
equation
  when time > 0.7 then
    terminate(String(colour) + "," + String(n > 1, minimumLength = 5) + "," + String(n) + "," + String(time));
  end when;
end Strings;
// run: run
// expect: green,true ,1234567,0.7
