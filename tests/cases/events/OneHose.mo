model OneHose "One hose serves whichever tank runs dry, ever faster, until both are empty at t = 4"
  Real a(start = 1, fixed = true), b(start = 1, fixed = true);
  Boolean toA(start = true, fixed = true);
equation
  der(a) = (if toA then 1.5 else 0) - 1;
  der(b) = (if toA then 0 else 1.5) - 1;
  when a < 0 then
    toA = true;
  elsewhen b < 0 then
    toA = false;
  end when;
end OneHose;
// run: run --stop 5
// status: 3
// expect: at time 4: Zeno behaviour
