within Simcc;
package Thermal "Lumped heat transfer"
  connector HeatPort
    Units.Temperature T;
    flow Units.Power Q_flow "Into the component";
    annotation(Icon(graphics = {
      Rectangle(extent = {{-100, -100}, {100, 100}}, lineColor = {191, 0, 0},
        fillColor = {191, 0, 0}, fillPattern = FillPattern.Solid)}));
  end HeatPort;

  partial model Path "Passes heat between two ports, and stores none"
    HeatPort a
      annotation(Placement(transformation(extent = {{-110, -10}, {-90, 10}})));
    HeatPort b
      annotation(Placement(transformation(extent = {{90, -10}, {110, 10}})));
    Units.Power Q_flow "From a to b";
  equation
    a.Q_flow = Q_flow;
    b.Q_flow = -Q_flow;
    annotation(Icon(graphics = {
      Line(points = {{-90, 0}, {-60, 0}}, color = {191, 0, 0}),
      Line(points = {{60, 0}, {90, 0}}, color = {191, 0, 0}),
      Text(extent = {{-150, 60}, {150, 100}}, textString = "%name")}));
  end Path;

  model HeatCapacitor "A body at one temperature"
    parameter Units.HeatCapacity C = 1;
    HeatPort port
      annotation(Placement(transformation(extent = {{-10, -110}, {10, -90}})));
    Units.Temperature T(stateSelect = StateSelect.prefer);
  equation
    port.T = T;
    C*der(T) = port.Q_flow;
    annotation(Icon(graphics = {
      Line(points = {{0, -90}, {0, -70}}, color = {191, 0, 0}),
      Ellipse(extent = {{-60, -70}, {60, 50}}, lineColor = {191, 0, 0},
        fillColor = {192, 192, 192}, fillPattern = FillPattern.Solid),
      Text(extent = {{-150, 60}, {150, 100}}, textString = "%name")}));
  end HeatCapacitor;

  model Conductor "Conduction or convection"
    extends Path;
    parameter Units.ThermalConductance G = 1;
  equation
    Q_flow = G*(a.T - b.T);
    annotation(Icon(graphics = {
      Rectangle(extent = {{-60, -40}, {60, 40}}, lineColor = {191, 0, 0},
        fillColor = {192, 192, 192}, fillPattern = FillPattern.Solid)}));
  end Conductor;

  model Radiation "Radiation between two surfaces"
    extends Path;
    parameter Units.Area A = 1 "Area, times emissivity and view factor";
  protected
    constant Real sigma(unit = "W/(m2.K4)") = 5.670374419e-8 "Stefan-Boltzmann constant";
  equation
    Q_flow = sigma*A*(a.T^4 - b.T^4);
    annotation(Icon(graphics = {
      Rectangle(extent = {{-60, -50}, {-45, 50}}, lineColor = {191, 0, 0},
        fillColor = {192, 192, 192}, fillPattern = FillPattern.Solid),
      Rectangle(extent = {{45, -50}, {60, 50}}, lineColor = {191, 0, 0},
        fillColor = {192, 192, 192}, fillPattern = FillPattern.Solid),
      Line(points = {{-35, 0}, {-20, 15}, {0, -15}, {20, 15}, {35, 0}}, color = {191, 0, 0})}));
  end Radiation;

  model FixedTemperature
    parameter Units.Temperature T = 293.15;
    HeatPort port
      annotation(Placement(transformation(extent = {{90, -10}, {110, 10}})));
  equation
    port.T = T;
    annotation(Icon(graphics = {
      Rectangle(extent = {{-50, -50}, {50, 50}}, lineColor = {191, 0, 0},
        fillColor = {255, 255, 255}, fillPattern = FillPattern.Solid),
      Text(extent = {{-30, -30}, {30, 30}}, textString = "T"),
      Line(points = {{50, 0}, {90, 0}}, color = {191, 0, 0}),
      Text(extent = {{-150, 60}, {150, 100}}, textString = "%name")}));
  end FixedTemperature;

  model TemperatureSource "A temperature that follows a signal"
    Blocks.RealInput u(unit = "K")
      annotation(Placement(transformation(extent = {{-140, -20}, {-100, 20}})));
    HeatPort port
      annotation(Placement(transformation(extent = {{90, -10}, {110, 10}})));
  equation
    port.T = u;
    annotation(Icon(graphics = {
      Line(points = {{-100, 0}, {90, 0}}, color = {191, 0, 0}),
      Rectangle(extent = {{-50, -50}, {50, 50}}, lineColor = {191, 0, 0},
        fillColor = {255, 255, 255}, fillPattern = FillPattern.Solid),
      Text(extent = {{-30, -30}, {30, 30}}, textString = "T"),
      Text(extent = {{-150, 60}, {150, 100}}, textString = "%name")}));
  end TemperatureSource;

  model Heater "A heat flow that follows a signal"
    Blocks.RealInput u(unit = "W")
      annotation(Placement(transformation(extent = {{-140, -20}, {-100, 20}})));
    HeatPort port
      annotation(Placement(transformation(extent = {{90, -10}, {110, 10}})));
  equation
    port.Q_flow = -u;
    annotation(Icon(graphics = {
      Polygon(points = {{-100, 10}, {30, 10}, {30, 35}, {90, 0}, {30, -35}, {30, -10}, {-100, -10}, {-100, 10}}, lineColor = {191, 0, 0},
        fillColor = {255, 255, 255}, fillPattern = FillPattern.Solid),
      Text(extent = {{-150, 60}, {150, 100}}, textString = "%name")}));
  end Heater;

  model TemperatureSensor
    HeatPort port
      annotation(Placement(transformation(extent = {{-110, -10}, {-90, 10}})));
    Blocks.RealOutput y(unit = "K")
      annotation(Placement(transformation(extent = {{100, -10}, {120, 10}})));
  equation
    y = port.T;
    port.Q_flow = 0;
    annotation(Icon(graphics = {
      Line(points = {{-90, 0}, {-50, 0}}, color = {191, 0, 0}),
      Ellipse(extent = {{-50, -50}, {50, 50}}, lineColor = {191, 0, 0},
        fillColor = {255, 255, 255}, fillPattern = FillPattern.Solid),
      Text(extent = {{-30, -30}, {30, 30}}, textString = "T"),
      Line(points = {{50, 0}, {100, 0}}, color = {0, 0, 127}),
      Text(extent = {{-150, 60}, {150, 100}}, textString = "%name")}));
  end TemperatureSensor;
end Thermal;
