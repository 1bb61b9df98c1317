model ComesToRest "A model that has a mode for the end of its bounces runs on"
  Real h(start = 1, fixed = true);
  Real v(start = 0, fixed = true);
  Boolean flying(start = true, fixed = true);
  Boolean impact(start = false, fixed = true);
  discrete Real rebound(start = 0, fixed = true);
equation
  impact = h <= 0;
  der(h) = v;
  der(v) = if flying then -9.81 else 0;
  when {h <= 0 and v <= 0, impact} then
    rebound = if edge(impact) then -0.7*pre(v) else 0;
    flying = rebound > 0;
    reinit(v, rebound);
  end when;
end ComesToRest;
// run: run --stop 5
// always: h >= 0 within 1e-9
// final: flying = false
// final: h = 0 within 1e-9
