within Simcc;
package Translational "Mechanics along a line"
  connector Flange
    Units.Length s "Position";
    flow Units.Force f "On the component";
    annotation(Icon(graphics = {
      Rectangle(extent = {{-100, -100}, {100, 100}}, lineColor = {0, 127, 0},
        fillColor = {0, 127, 0}, fillPattern = FillPattern.Solid)}));
  end Flange;

  partial model Compliant "A massless part between two flanges"
    Flange a
      annotation(Placement(transformation(extent = {{-110, -10}, {-90, 10}})));
    Flange b
      annotation(Placement(transformation(extent = {{90, -10}, {110, 10}})));
    Units.Length s_rel "b.s - a.s";
    Units.Force f "Positive in tension";
  equation
    s_rel = b.s - a.s;
    b.f = f;
    a.f = -f;
    annotation(Icon(graphics = {
      Line(points = {{-90, 0}, {-50, 0}}, color = {0, 127, 0}),
      Line(points = {{50, 0}, {90, 0}}, color = {0, 127, 0}),
      Text(extent = {{-150, 60}, {150, 100}}, textString = "%name")}));
  end Compliant;

  partial model Sensor
    Flange flange
      annotation(Placement(transformation(extent = {{-110, -10}, {-90, 10}})));
    Blocks.RealOutput y
      annotation(Placement(transformation(extent = {{100, -10}, {120, 10}})));
  equation
    flange.f = 0;
    annotation(Icon(graphics = {
      Ellipse(extent = {{-50, -50}, {50, 50}}, lineColor = {0, 127, 0},
        fillColor = {255, 255, 255}, fillPattern = FillPattern.Solid),
      Line(points = {{-90, 0}, {-50, 0}}, color = {0, 127, 0}),
      Line(points = {{50, 0}, {100, 0}}, color = {0, 0, 127}),
      Text(extent = {{-150, 60}, {150, 100}}, textString = "%name")}));
  end Sensor;

  model Fixed "A wall"
    parameter Units.Length s0 = 0;
    Flange flange
      annotation(Placement(transformation(extent = {{90, -10}, {110, 10}})));
  equation
    flange.s = s0;
    annotation(Icon(graphics = {
      Rectangle(extent = {{20, -70}, {50, 70}}, lineColor = {0, 127, 0},
        fillColor = {192, 192, 192}, fillPattern = FillPattern.Solid),
      Line(points = {{50, 0}, {90, 0}}, color = {0, 127, 0})}));
  end Fixed;

  model Mass
    parameter Units.Mass m = 1;
    Flange a
      annotation(Placement(transformation(extent = {{-110, -10}, {-90, 10}})));
    Flange b
      annotation(Placement(transformation(extent = {{90, -10}, {110, 10}})));
    Units.Length s(start = 0, stateSelect = StateSelect.prefer);
    Units.Velocity v(start = 0, stateSelect = StateSelect.prefer);
  equation
    a.s = s;
    b.s = s;
    v = der(s);
    m*der(v) = a.f + b.f;
    annotation(Icon(graphics = {
      Line(points = {{-90, 0}, {90, 0}}, color = {0, 127, 0}),
      Rectangle(extent = {{-55, -40}, {55, 40}}, lineColor = {0, 127, 0},
        fillColor = {192, 192, 192}, fillPattern = FillPattern.Solid),
      Text(extent = {{-150, 60}, {150, 100}}, textString = "%name")}));
  end Mass;

  model Spring
    extends Compliant;
    parameter Real k(unit = "N/m") = 1;
    parameter Units.Length s_rel0 = 0 "Length at rest";
  equation
    f = k*(s_rel - s_rel0);
    annotation(Icon(graphics = {
      Line(points = {{-50, 0}, {-40, 30}, {-20, -30}, {0, 30}, {20, -30}, {40, 30}, {50, 0}}, color = {0, 127, 0})}));
  end Spring;

  model Damper
    extends Compliant;
    parameter Real d(unit = "N.s/m") = 1;
  equation
    f = d*der(s_rel);
    annotation(Icon(graphics = {
      Line(points = {{40, 30}, {-50, 30}, {-50, -30}, {40, -30}}, color = {0, 127, 0}),
      Line(points = {{0, -24}, {0, 24}}, color = {0, 127, 0}),
      Line(points = {{0, 0}, {50, 0}}, color = {0, 127, 0})}));
  end Damper;

  model Force "A force that follows a signal"
    Blocks.RealInput u(unit = "N")
      annotation(Placement(transformation(extent = {{-140, -20}, {-100, 20}})));
    Flange flange
      annotation(Placement(transformation(extent = {{90, -10}, {110, 10}})));
  equation
    flange.f = -u;
    annotation(Icon(graphics = {
      Polygon(points = {{-100, 10}, {30, 10}, {30, 35}, {90, 0}, {30, -35}, {30, -10}, {-100, -10}, {-100, 10}}, lineColor = {0, 127, 0},
        fillColor = {255, 255, 255}, fillPattern = FillPattern.Solid),
      Text(extent = {{-150, 60}, {150, 100}}, textString = "%name")}));
  end Force;

  model PositionSensor
    extends Sensor(y(unit = "m"));
  equation
    y = flange.s;
    annotation(Icon(graphics = {Text(extent = {{-30, -30}, {30, 30}}, textString = "s")}));
  end PositionSensor;

  model SpeedSensor
    extends Sensor(y(unit = "m/s"));
  equation
    y = der(flange.s);
    annotation(Icon(graphics = {Text(extent = {{-30, -30}, {30, 30}}, textString = "v")}));
  end SpeedSensor;
end Translational;
