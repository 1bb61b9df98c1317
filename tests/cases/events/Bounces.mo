model Bounces "An elastic ball is at the same height after each period, whatever the solver"
  Real h(start = 0.5, fixed = true);
  Real v(start = 0, fixed = true);
  Integer bounces(start = 0, fixed = true);
equation
  der(h) = v;
  der(v) = -1;
  when h < 0 then
    reinit(v, -pre(v));
    bounces = pre(bounces) + 1;
  end when;
end Bounces;
// run: run --stop 20
// always: h + v^2/2 = 0.5 within 1e-9
// final: bounces = 10
// final: h = 0.5 within 1e-9
// run: run --stop 20 --solver rosenbrock
// final: h = 0.5 within 1e-8
// run: run --stop 20 --solver cvode
// final: h = 0.5 within 1e-3
// final: bounces = 10
// run: run --stop 20 --solver rk4 --step 0.37
// final: h = 0.5 within 1e-9
