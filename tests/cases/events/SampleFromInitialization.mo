model SampleFromInitialization "The first tick is a sum with a parameter that initialization finds"
  parameter Real origin(fixed = false);
  Integer ticks(start = 0, fixed = true);
initial equation
  origin = time;
equation
  when sample(origin + 0.5, 1) then
    ticks = pre(ticks) + 1;
  end when;
end SampleFromInitialization;
// run: run --start 100 --stop 103
// final: ticks = 3
