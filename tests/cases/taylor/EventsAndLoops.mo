model EventsAndLoops
  parameter Real L = 2, M = 1;
  Real a(start = 0, fixed = true), b(start = 0, fixed = true);
equation
  L*der(a) + M*der(b) + a = if time < 1 then 1 else a;
  M*der(a) + L*der(b) + b = if time < 1 then 0 else b;
end EventsAndLoops;
// run: run --solver taylor --tolerance 1e-12 --stop 2
// always: a = 1 - (exp(-min(time, 1)/3) + exp(-min(time, 1)))/2 within 1e-10
