// run: check
// expect: add 273.15
model Temperatures "degC agrees with K, except where an offset is missing"
  type Difference = Real(unit = "K") annotation(absoluteValue = false);
  function radiation
    input Real T(unit = "K");
    output Real y(unit = "K4") = T^4;
  end radiation;
  parameter Real room(unit = "degC") = 21, outside(unit = "degC") = 5, hot(unit = "K") = 350, band(unit = "K") = 2;
  parameter Real zero = 273.15, freezing(unit = "K") = 273.15;
  parameter Real a(unit = "K") = room - outside;
  parameter Real b(unit = "degC") = room + band;
  parameter Real c(unit = "K") = hot - (room + 273.15);
  parameter Real d(unit = "K") = hot - room - zero;
  parameter Real e(unit = "degC") = hot - freezing;
  parameter Difference f = room;
  parameter Real g(unit = "K") = room; // error: unit-celsius
  parameter Real h(unit = "K") = 2*(hot - room); // error: unit-celsius
  parameter Real i(unit = "K") = room - freezing; // error: unit-celsius
  parameter Real j(unit = "degC") = hot + 273.15; // error: unit-celsius
  parameter Boolean k = room > hot; // error: unit-celsius
  parameter Real l = radiation(room); // error: unit-celsius
  parameter Real m = radiation(room + 273.15);
  parameter Real n = room^4; // warning: unit-celsius
  parameter Real o = hot/room; // warning: unit-celsius
  parameter Real p(unit = "degF") = room*9/5 + 32;
end Temperatures;
