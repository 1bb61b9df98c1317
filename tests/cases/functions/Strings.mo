model Strings "MLS 3.7.1: strings in functions stay text in C"
  type Colour = enumeration(red, green);
  function describe
    input Real x;
    input String words[:];
    output String text = "";
  algorithm
    for word in words loop
      text := text + word;
    end for;
    text := text + "*/\"??/%s" + String(x, significantDigits = 3) + String(integer(x), minimumLength = 3, leftJustified = false)
      + String(x > 0) + String(if text < "b" then Colour.green else Colour.red) + String(x, format = "6.1f");
  end describe;
equation
  assert(time < 0.5, describe(12.3456 + 0*time, {"a", "é"}));
end Strings;
// run: run
// status: 3
// expect: aé*/"??/%s12.3 12truegreen  12.3
