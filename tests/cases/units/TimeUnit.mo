model TimeUnit "Time runs in the unit that fits best" // note: time-unit
  parameter Real birth(unit = "1/year") = 0.1, wage(unit = "dollars/(person.year)") = 1;
  Real population(unit = "people", start = 1, fixed = true), wealth(unit = "dollar", start = 0, fixed = true);
equation
  der(population) = birth*population;
  der(wealth) = wage*population;
end TimeUnit;
// run: run --stop 24month
// expect: time is read in year
// final: time = 2
// final: population = exp(0.2)
// run: run -p 'birth=0.01 1/month'
// final: population = exp(0.12)
// run: run -p 'birth=3 kg'
// status: 2
