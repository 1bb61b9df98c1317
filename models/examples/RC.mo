model RC "A capacitor charges through a resistor"
  import Simcc.Electrical.*;
  ConstantVoltage source(V = 5)
    annotation(Placement(transformation(origin = {-60, 0}, extent = {{-10, -10}, {10, 10}}, rotation = -90)));
  Resistor resistor(R = 1000) annotation(Placement(transformation(extent = {{-10, 30}, {10, 50}})));
  Capacitor capacitor(C = 1e-3, v(fixed = true))
    annotation(Placement(transformation(origin = {60, 0}, extent = {{-10, -10}, {10, 10}}, rotation = -90)));
  Ground ground annotation(Placement(transformation(extent = {{-10, -60}, {10, -40}})));
equation
  connect(source.p, resistor.p) annotation(Line(points = {{-60, 10}, {-60, 40}, {-10, 40}}));
  connect(resistor.n, capacitor.p) annotation(Line(points = {{10, 40}, {60, 40}, {60, 10}}));
  connect(capacitor.n, ground.p) annotation(Line(points = {{60, -10}, {60, -40}, {0, -40}}));
  connect(source.n, ground.p) annotation(Line(points = {{-60, -10}, {-60, -40}, {0, -40}}));
  annotation(experiment(StopTime = 5));
end RC;

// run: run
// always: capacitor.v = 5*(1 - exp(-time))
// always: resistor.i = 0.005*exp(-time) within 1e-7
