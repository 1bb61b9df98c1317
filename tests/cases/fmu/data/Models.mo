package Models
  model Tank "A tank <with> \"text\" & units"
    type Mode = enumeration(filling, draining);
    parameter Real A(unit = "m2", min = 0) = 2 "Area";
    parameter Real Rh(unit = "s/m2") = 5;
    parameter Real tau(unit = "s") = A*Rh;
    parameter Mode mode = Mode.filling;
    parameter Boolean isOpen = true;
    parameter String label = "tank";
    constant Integer count = 3;
    input Real inflow(unit = "m3/s", displayUnit = "l/s", start = 0.4);
    output Real h(unit = "m", start = 0.5, fixed = true, nominal = 2);
    output Real outflow(unit = "m3/s") = if isOpen then h/Rh else 0;
    output Real net(unit = "m3/s") = inflow - outflow;
    output Boolean isHigh = h > 1;
  equation
    A*der(h) = if mode == Mode.filling then net else -outflow;
    annotation(experiment(StopTime = 10));
  end Tank;

  model Ball
    parameter Real e = 0.8;
    output Real h(start = 1, fixed = true);
    output Real v(start = 0, fixed = true);
    output Integer bounces(start = 0, fixed = true);
    output Integer ticks(start = 0, fixed = true);
  equation
    der(h) = v;
    der(v) = -9.81;
    when h < 0 then
      reinit(v, -e*pre(v));
      bounces = pre(bounces) + 1;
    end when;
    when sample(0.125, 0.25) then
      ticks = pre(ticks) + 1;
    end when;
    annotation(experiment(StopTime = 2));
  end Ball;

  model Pendulum "Index 3, with states that change"
    output Real x(start = 1, fixed = true);
    output Real y(start = 0);
    Real vx, vy(start = -5, fixed = true), force;
  equation
    der(x) = vx;
    der(y) = vy;
    der(vx) = -force*x;
    der(vy) = -force*y - 9.81;
    x^2 + y^2 = 1;
    annotation(experiment(StopTime = 2, Tolerance = 1e-8));
  end Pendulum;

  model Loop "A nonlinear loop, a second derivative and an end"
    input Real u(start = 1);
    output Real x(start = 1, fixed = true);
    output Real z;
  initial equation
    der(x) = 0;
  equation
    der(der(x)) = -z;
    z + z^3 = x + u;
    when time > 1.5 then
      terminate("done");
    end when;
    annotation(experiment(StopTime = 2));
  end Loop;
end Models;
