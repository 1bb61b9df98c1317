within Simcc;
package Electrical "Circuit elements"
  connector Pin
    Units.Voltage v;
    flow Units.Current i "Into the component";
    annotation(Icon(graphics = {
      Rectangle(extent = {{-100, -100}, {100, 100}}, lineColor = {0, 0, 255},
        fillColor = {0, 0, 255}, fillPattern = FillPattern.Solid)}));
  end Pin;

  partial model OnePort "Two pins that carry the same current"
    Pin p
      annotation(Placement(transformation(extent = {{-110, -10}, {-90, 10}})));
    Pin n
      annotation(Placement(transformation(extent = {{90, -10}, {110, 10}})));
    Units.Voltage v "p.v - n.v";
    Units.Current i "From p through the component to n";
  equation
    v = p.v - n.v;
    i = p.i;
    p.i + n.i = 0;
    annotation(Icon(graphics = {
      Line(points = {{-90, 0}, {-50, 0}}, color = {0, 0, 255}),
      Line(points = {{50, 0}, {90, 0}}, color = {0, 0, 255}),
      Text(extent = {{-150, 60}, {150, 100}}, textString = "%name")}));
  end OnePort;

  partial model Source "The symbol of a source or a meter"
    extends OnePort;
    annotation(Icon(graphics = {
      Ellipse(extent = {{-50, -50}, {50, 50}}, lineColor = {0, 0, 255},
        fillColor = {255, 255, 255}, fillPattern = FillPattern.Solid),
      Text(extent = {{-100, 15}, {-60, 55}}, textString = "+")}));
  end Source;

  model Ground
    Pin p
      annotation(Placement(transformation(extent = {{-10, 90}, {10, 110}})));
  equation
    p.v = 0;
    annotation(Icon(graphics = {
      Line(points = {{0, 90}, {0, 50}}, color = {0, 0, 255}),
      Line(points = {{-60, 50}, {60, 50}}, color = {0, 0, 255}),
      Line(points = {{-40, 30}, {40, 30}}, color = {0, 0, 255}),
      Line(points = {{-20, 10}, {20, 10}}, color = {0, 0, 255})}));
  end Ground;

  model Resistor
    extends OnePort;
    parameter Units.Resistance R = 1;
  equation
    v = R*i;
    annotation(Icon(graphics = {
      Rectangle(extent = {{-50, -20}, {50, 20}}, lineColor = {0, 0, 255},
        fillColor = {255, 255, 255}, fillPattern = FillPattern.Solid)}));
  end Resistor;

  model Capacitor
    extends OnePort(v(start = 0));
    parameter Units.Capacitance C = 1;
  equation
    C*der(v) = i;
    annotation(Icon(graphics = {
      Line(points = {{-50, 0}, {-10, 0}}, color = {0, 0, 255}),
      Line(points = {{-10, -35}, {-10, 35}}, color = {0, 0, 255}),
      Line(points = {{10, -35}, {10, 35}}, color = {0, 0, 255}),
      Line(points = {{10, 0}, {50, 0}}, color = {0, 0, 255})}));
  end Capacitor;

  model Inductor
    extends OnePort(i(start = 0));
    parameter Units.Inductance L = 1;
  equation
    L*der(i) = v;
    annotation(Icon(graphics = {
      Rectangle(extent = {{-50, -15}, {50, 15}}, lineColor = {0, 0, 255},
        fillColor = {0, 0, 255}, fillPattern = FillPattern.Solid)}));
  end Inductor;

  model Diode "Piecewise linear: a small resistance above the knee, a small conductance below it"
    extends OnePort;
    parameter Units.Resistance Ron(min = 0) = 1e-5;
    parameter Units.Conductance Goff(min = 0) = 1e-5;
    parameter Units.Voltage Vknee = 0;
    Boolean off(start = true);
  protected
    constant Units.Voltage volt = 1;
    constant Units.Current ampere = 1;
    Real s(unit = "1") "Position along the characteristic, so that Ron and Goff may be zero";
  equation
    off = s < 0;
    v = Vknee + s*(if off then volt else Ron*ampere);
    i = Goff*Vknee + s*(if off then Goff*volt else ampere);
    annotation(Icon(graphics = {
      Line(points = {{-50, 0}, {50, 0}}, color = {0, 0, 255}),
      Polygon(points = {{-30, 35}, {30, 0}, {-30, -35}, {-30, 35}}, lineColor = {0, 0, 255},
        fillColor = {255, 255, 255}, fillPattern = FillPattern.Solid),
      Line(points = {{30, -35}, {30, 35}}, color = {0, 0, 255})}));
  end Diode;

  model Switch "Closed while the control signal is above the threshold"
    extends OnePort;
    parameter Units.Resistance Ron(min = 0) = 1e-5;
    parameter Units.Conductance Goff(min = 0) = 1e-5;
    parameter Real threshold = 0.5;
    Blocks.RealInput u
      annotation(Placement(transformation(origin = {0, -120}, extent = {{-20, -20}, {20, 20}}, rotation = 90)));
  equation
    if u > threshold then
      v = Ron*i;
    else
      i = Goff*v;
    end if;
    annotation(Icon(graphics = {
      Line(points = {{-50, 0}, {45, 40}}, color = {0, 0, 255}),
      Line(points = {{0, -100}, {0, 20}}, color = {0, 0, 127})}));
  end Switch;

  model ConstantVoltage
    extends Source;
    parameter Units.Voltage V = 1;
  equation
    v = V;
    annotation(Icon(graphics = {Line(points = {{-50, 0}, {50, 0}}, color = {0, 0, 255})}));
  end ConstantVoltage;

  model SineVoltage
    extends Source;
    parameter Units.Voltage V = 1 "Amplitude";
    parameter Units.Frequency f = 1;
    parameter Units.Angle phase = 0;
  equation
    v = V*sin(2*pi*f*time + phase);
    annotation(Icon(graphics = {
      Line(points = {{-32, 0}, {-24, 14}, {-16, 20}, {-8, 14}, {8, -14}, {16, -20}, {24, -14}, {32, 0}}, color = {0, 0, 255})}));
  end SineVoltage;

  model VoltageSource "The voltage follows a signal"
    extends Source;
    Blocks.RealInput u(unit = "V")
      annotation(Placement(transformation(origin = {0, -120}, extent = {{-20, -20}, {20, 20}}, rotation = 90)));
  equation
    v = u;
    annotation(Icon(graphics = {
      Line(points = {{-50, 0}, {50, 0}}, color = {0, 0, 255}),
      Line(points = {{0, -100}, {0, -50}}, color = {0, 0, 127})}));
  end VoltageSource;

  model CurrentSource "The current from p through the source to n follows a signal"
    extends Source;
    Blocks.RealInput u(unit = "A")
      annotation(Placement(transformation(origin = {0, -120}, extent = {{-20, -20}, {20, 20}}, rotation = 90)));
  equation
    i = u;
    annotation(Icon(graphics = {
      Line(points = {{0, -50}, {0, 50}}, color = {0, 0, 255}),
      Line(points = {{0, -100}, {0, -50}}, color = {0, 0, 127})}));
  end CurrentSource;

  model VoltageSensor
    extends Source;
    Blocks.RealOutput y(unit = "V")
      annotation(Placement(transformation(origin = {0, -110}, extent = {{-10, -10}, {10, 10}}, rotation = -90)));
  equation
    y = v;
    i = 0;
    annotation(Icon(graphics = {
      Text(extent = {{-30, -30}, {30, 30}}, textString = "V"),
      Line(points = {{0, -100}, {0, -50}}, color = {0, 0, 127})}));
  end VoltageSensor;

  model CurrentSensor
    extends Source;
    Blocks.RealOutput y(unit = "A")
      annotation(Placement(transformation(origin = {0, -110}, extent = {{-10, -10}, {10, 10}}, rotation = -90)));
  equation
    y = i;
    v = 0;
    annotation(Icon(graphics = {
      Text(extent = {{-30, -30}, {30, 30}}, textString = "A"),
      Line(points = {{0, -100}, {0, -50}}, color = {0, 0, 127})}));
  end CurrentSensor;

  model Motor "Turns current into torque, and speed into voltage, without loss"
    extends Source;
    parameter Real k(unit = "N.m/A") = 1 "Torque constant";
    Rotational.Flange flange
      annotation(Placement(transformation(extent = {{-10, -110}, {10, -90}})));
  equation
    v = k*der(flange.phi);
    flange.tau = -k*i;
    annotation(Icon(graphics = {
      Text(extent = {{-30, -30}, {30, 30}}, textString = "M"),
      Rectangle(extent = {{-8, -90}, {8, -50}}, lineColor = {95, 95, 95},
        fillColor = {192, 192, 192}, fillPattern = FillPattern.Solid)}));
  end Motor;
end Electrical;
