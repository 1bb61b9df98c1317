model Zeno "The bounces end at t = 1 + 2 e / (1 - e); the ball must not then fall through the floor unnoticed"
  parameter Real e = 0.5;
  Real h(start = 0.5, fixed = true);
  Real v(start = 0, fixed = true);
equation
  der(h) = v;
  der(v) = -1;
  when h < 0 then
    reinit(v, -e*pre(v));
  end when;
end Zeno;
// run: run --stop 10
// status: 3
// expect: Zeno.mo:8:
// expect: Zeno behaviour
// final: time = 3 within 0.02
// always: h >= 0 within 1e-3
// run: run --stop 100 -p e=0.95
// status: 3
// expect: at time 39: Zeno behaviour
// run: run --stop 10 -p e=0.2 --solver cvode
// status: 3
// expect: Zeno behaviour
// run: run --stop 2.99
// always: h >= 0 within 1e-9
