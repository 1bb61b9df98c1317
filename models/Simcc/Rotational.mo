within Simcc;
package Rotational "Mechanics about an axis"
  connector Flange
    Units.Angle phi;
    flow Units.Torque tau "On the component";
    annotation(Icon(graphics = {
      Ellipse(extent = {{-100, -100}, {100, 100}}, lineColor = {95, 95, 95},
        fillColor = {95, 95, 95}, fillPattern = FillPattern.Solid)}));
  end Flange;

  partial model TwoFlanges
    Flange a
      annotation(Placement(transformation(extent = {{-110, -10}, {-90, 10}})));
    Flange b
      annotation(Placement(transformation(extent = {{90, -10}, {110, 10}})));
    annotation(Icon(graphics = {
      Line(points = {{-90, 0}, {-50, 0}}),
      Line(points = {{50, 0}, {90, 0}}),
      Text(extent = {{-150, 60}, {150, 100}}, textString = "%name")}));
  end TwoFlanges;

  partial model Compliant "A part without inertia between two flanges"
    extends TwoFlanges;
    Units.Angle phi_rel "b.phi - a.phi";
    Units.Torque tau;
  equation
    phi_rel = b.phi - a.phi;
    b.tau = tau;
    a.tau = -tau;
  end Compliant;

  partial model Sensor
    Flange flange
      annotation(Placement(transformation(extent = {{-110, -10}, {-90, 10}})));
    Blocks.RealOutput y
      annotation(Placement(transformation(extent = {{100, -10}, {120, 10}})));
  equation
    flange.tau = 0;
    annotation(Icon(graphics = {
      Ellipse(extent = {{-50, -50}, {50, 50}}, lineColor = {95, 95, 95},
        fillColor = {255, 255, 255}, fillPattern = FillPattern.Solid),
      Line(points = {{-90, 0}, {-50, 0}}),
      Line(points = {{50, 0}, {100, 0}}, color = {0, 0, 127}),
      Text(extent = {{-150, 60}, {150, 100}}, textString = "%name")}));
  end Sensor;

  model Fixed "The housing"
    parameter Units.Angle phi0 = 0;
    Flange flange
      annotation(Placement(transformation(extent = {{90, -10}, {110, 10}})));
  equation
    flange.phi = phi0;
    annotation(Icon(graphics = {
      Rectangle(extent = {{20, -70}, {50, 70}}, lineColor = {95, 95, 95},
        fillColor = {192, 192, 192}, fillPattern = FillPattern.Solid),
      Line(points = {{50, 0}, {90, 0}})}));
  end Fixed;

  model Inertia
    extends TwoFlanges;
    parameter Units.Inertia J = 1;
    Units.Angle phi(start = 0, stateSelect = StateSelect.prefer);
    Units.AngularVelocity w(start = 0, stateSelect = StateSelect.prefer);
  equation
    a.phi = phi;
    b.phi = phi;
    w = der(phi);
    J*der(w) = a.tau + b.tau;
    annotation(Icon(graphics = {
      Rectangle(extent = {{-50, -50}, {50, 50}}, lineColor = {95, 95, 95},
        fillColor = {192, 192, 192}, fillPattern = FillPattern.Solid)}));
  end Inertia;

  model Spring
    extends Compliant;
    parameter Real k(unit = "N.m/rad") = 1;
    parameter Units.Angle phi_rel0 = 0 "Twist at rest";
  equation
    tau = k*(phi_rel - phi_rel0);
    annotation(Icon(graphics = {
      Line(points = {{-50, 0}, {-40, 30}, {-20, -30}, {0, 30}, {20, -30}, {40, 30}, {50, 0}})}));
  end Spring;

  model Damper
    extends Compliant;
    parameter Real d(unit = "N.m.s/rad") = 1;
  equation
    tau = d*der(phi_rel);
    annotation(Icon(graphics = {
      Line(points = {{40, 30}, {-50, 30}, {-50, -30}, {40, -30}}),
      Line(points = {{0, -24}, {0, 24}}),
      Line(points = {{0, 0}, {50, 0}})}));
  end Damper;

  model Gear "A rigid gear without loss"
    extends TwoFlanges;
    parameter Real ratio(unit = "1") = 1 "a.phi/b.phi";
  equation
    a.phi = ratio*b.phi;
    ratio*a.tau + b.tau = 0;
    annotation(Icon(graphics = {
      Line(points = {{-50, 0}, {50, 0}}),
      Rectangle(extent = {{-50, -25}, {-15, 25}}, lineColor = {95, 95, 95},
        fillColor = {192, 192, 192}, fillPattern = FillPattern.Solid),
      Rectangle(extent = {{15, -55}, {50, 55}}, lineColor = {95, 95, 95},
        fillColor = {192, 192, 192}, fillPattern = FillPattern.Solid)}));
  end Gear;

  model Torque "A torque that follows a signal"
    Blocks.RealInput u(unit = "N.m")
      annotation(Placement(transformation(extent = {{-140, -20}, {-100, 20}})));
    Flange flange
      annotation(Placement(transformation(extent = {{90, -10}, {110, 10}})));
  equation
    flange.tau = -u;
    annotation(Icon(graphics = {
      Line(points = {{-100, 0}, {-60, 35}, {0, 50}, {50, 30}}),
      Polygon(points = {{90, 0}, {60, 48}, {38, 12}, {90, 0}}, lineColor = {95, 95, 95},
        fillColor = {95, 95, 95}, fillPattern = FillPattern.Solid),
      Text(extent = {{-150, 60}, {150, 100}}, textString = "%name")}));
  end Torque;

  model AngleSensor
    extends Sensor(y(unit = "rad"));
  equation
    y = flange.phi;
    annotation(Icon(graphics = {Text(extent = {{-40, -25}, {40, 25}}, textString = "phi")}));
  end AngleSensor;

  model SpeedSensor
    extends Sensor(y(unit = "rad/s"));
  equation
    y = der(flange.phi);
    annotation(Icon(graphics = {Text(extent = {{-30, -30}, {30, 30}}, textString = "w")}));
  end SpeedSensor;
end Rotational;
