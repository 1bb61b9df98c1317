model BouncingBall "A ball that loses speed at each bounce, and comes to rest"
  parameter Real g(unit = "m/s2") = 9.81;
  parameter Real e(unit = "1") = 0.8 "Coefficient of restitution";
  parameter Real v_rest(unit = "m/s") = 0.01 "A slower impact ends the bouncing";
  Real h(unit = "m", start = 1, fixed = true);
  Real v(unit = "m/s", start = 0, fixed = true);
  Boolean resting(start = false, fixed = true);
  Integer bounces(start = 0, fixed = true);
equation
  der(h) = v;
  der(v) = if resting then 0 else -g;
  when h < 0 then
    resting = -pre(v) < v_rest;
    bounces = pre(bounces) + 1;
    reinit(v, if resting then 0 else -e*pre(v));
  end when;
  annotation(experiment(StopTime = 5));
end BouncingBall;

// Impact n has the speed sqrt(2*g)*e^(n - 1), which is first below v_rest for n = 29.
// run: run
// from 0 to 0.45: h = 1 - 9.81*time^2/2
// from 0.46 to 1.17: v = 1.8*sqrt(2*9.81) - 9.81*time
// from 1.18 to 1.75: v = 3.24*sqrt(2*9.81) - 9.81*time
// always: h >= 0 within 1e-7
// final: bounces = 29
// final: v = 0
