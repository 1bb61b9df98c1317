// run: check
// expect: write "m/s2"
// expect: write "kg"
// expect: write "N.m"
// expect: write "J/(kg.K)"
model Spellings "A misspelled unit is not checked, and neither is what is exempt"
  parameter Real a(unit = "m/s^2") = 1; // warning: unit-spelling
  parameter Real b(unit = "Kg") = 1; // warning: unit-spelling
  parameter Real c(unit = "Nm") = 1; // warning: unit-spelling
  parameter Real d(unit = "J/kg.K") = 1; // warning: unit-spelling
  parameter Real e(unit = "Pa", displayUnit = "K") = 1; // warning: unit-display
  parameter Real f(unit = "rad/s", displayUnit = "1/min") = a + b*c;
  parameter Real g(unit = "crate") = e annotation(__simcc(unitCheck = false));
  Real h(unit = "m");
equation
  h = e annotation(__simcc(unitCheck = false));
end Spellings;
