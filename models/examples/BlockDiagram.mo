model BlockDiagram "A mass, spring and damper, drawn as two integrators with feedback"
  import Simcc.Blocks.*;
  RealInput F(start = 10) annotation(Placement(transformation(extent = {{-130, 10}, {-110, 30}})));
  RealOutput x annotation(Placement(transformation(extent = {{100, 10}, {120, 30}})));
  Add net(k2 = -1) annotation(Placement(transformation(extent = {{-90, 4}, {-70, 24}})));
  Gain perMass(k = 1/4) annotation(Placement(transformation(extent = {{-50, 10}, {-30, 30}})));
  Integrator position annotation(Placement(transformation(extent = {{40, 10}, {60, 30}})));
  Integrator speed annotation(Placement(transformation(extent = {{-10, 10}, {10, 30}})));
  Add springAndDamper(k1 = 6, k2 = 20) annotation(Placement(transformation(extent = {{-30, -40}, {-50, -20}})));
equation
  connect(F, net.u1) annotation(Line(points = {{-120, 20}, {-92, 20}}));
  connect(net.y, perMass.u) annotation(Line(points = {{-69, 14}, {-60, 14}, {-60, 20}, {-52, 20}}));
  connect(perMass.y, speed.u) annotation(Line(points = {{-29, 20}, {-12, 20}}));
  connect(speed.y, position.u) annotation(Line(points = {{11, 20}, {38, 20}}));
  connect(position.y, x) annotation(Line(points = {{61, 20}, {110, 20}}));
  connect(speed.y, springAndDamper.u1) annotation(Line(points = {{11, 20}, {24, 20}, {24, -24}, {-28, -24}}));
  connect(position.y, springAndDamper.u2) annotation(Line(points = {{61, 20}, {80, 20}, {80, -36}, {-28, -36}}));
  connect(springAndDamper.y, net.u2) annotation(Line(points = {{-51, -30}, {-100, -30}, {-100, 8}, {-92, 8}}));
  annotation(experiment(StopTime = 15));
end BlockDiagram;

// run: run
// always: x = 0.5 - 0.5*exp(-0.75*time)*(cos(sqrt(4.4375)*time) + 0.75/sqrt(4.4375)*sin(sqrt(4.4375)*time))
