// run: check
// absent: time is read
model MixedTimes "A stated time unit is not tried against others"
  parameter Real rate(unit = "mg/min") = 1, k(unit = "1/h") = 1, stop(unit = "min") = 30;
  Real a(unit = "mg", start = 0, fixed = true), b(unit = "mg", start = 0, fixed = true);
  Real c(unit = "mg", start = 0, fixed = true);
  Real d(unit = "min") = time - stop; // error: unit-scale
equation
  der(a) = 60*rate - k*a;
  der(b) = rate; // error: unit-scale
  der(c) = if time < stop then k*a else 0; // error: unit-scale
  annotation(__simcc(timeUnit = "h"));
end MixedTimes;
