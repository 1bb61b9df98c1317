within Simcc;
package Blocks "Sources, arithmetic, linear dynamics and tables for block diagrams"
  connector RealInput = input Real "A signal that a block reads"
    annotation(Icon(graphics = {
      Polygon(points = {{-100, 100}, {100, 0}, {-100, -100}, {-100, 100}}, lineColor = {0, 0, 127},
        fillColor = {0, 0, 127}, fillPattern = FillPattern.Solid)}));
  connector RealOutput = output Real "A signal that a block computes"
    annotation(Icon(graphics = {
      Polygon(points = {{-100, 100}, {100, 0}, {-100, -100}, {-100, 100}}, lineColor = {0, 0, 127},
        fillColor = {255, 255, 255}, fillPattern = FillPattern.Solid)}));

  partial block Source "A block with one output"
    RealOutput y
      annotation(Placement(transformation(extent = {{100, -10}, {120, 10}})));
    annotation(Icon(graphics = {
      Rectangle(extent = {{-100, -100}, {100, 100}}, lineColor = {0, 0, 127},
        fillColor = {255, 255, 255}, fillPattern = FillPattern.Solid),
      Text(extent = {{-150, 110}, {150, 150}}, textString = "%name")}));
  end Source;

  partial block Filter "A block with one input and one output"
    extends Source;
    RealInput u
      annotation(Placement(transformation(extent = {{-140, -20}, {-100, 20}})));
  end Filter;

  partial block Operator "A block with two inputs and one output"
    extends Source;
    RealInput u1
      annotation(Placement(transformation(extent = {{-140, 40}, {-100, 80}})));
    RealInput u2
      annotation(Placement(transformation(extent = {{-140, -80}, {-100, -40}})));
  end Operator;

  block Constant "y = k"
    extends Source;
    parameter Real k = 1;
  equation
    y = k;
    annotation(Icon(graphics = {
      Line(points = {{-80, 20}, {80, 20}}),
      Text(extent = {{-90, -70}, {90, -20}}, textString = "%k")}));
  end Constant;

  block Step "Jumps by height at startTime"
    extends Source;
    parameter Real height = 1;
    parameter Real offset = 0 "Value before the step";
    parameter Units.Time startTime = 0;
  equation
    y = offset + (if time < startTime then 0 else height);
    annotation(Icon(graphics = {Line(points = {{-80, -60}, {0, -60}, {0, 60}, {80, 60}})}));
  end Step;

  block Ramp "Rises by height over duration, from startTime on"
    extends Source;
    parameter Real height = 1;
    parameter Units.Time duration(min = 0) = 1;
    parameter Real offset = 0 "Value before the ramp";
    parameter Units.Time startTime = 0;
  equation
    y = offset + (if time < startTime then 0
                  elseif time < startTime + duration then height*(time - startTime)/duration
                  else height);
    annotation(Icon(graphics = {Line(points = {{-80, -60}, {-40, -60}, {40, 60}, {80, 60}})}));
  end Ramp;

  block Sine "y = offset + amplitude*sin(2*pi*f*time + phase)"
    extends Source;
    parameter Real amplitude = 1;
    parameter Units.Frequency f = 1;
    parameter Units.Angle phase = 0;
    parameter Real offset = 0;
  equation
    y = offset + amplitude*sin(2*pi*f*time + phase);
    annotation(Icon(graphics = {
      Line(points = {{-80, 0}, {-60, 42}, {-40, 60}, {-20, 42}, {20, -42}, {40, -60}, {60, -42}, {80, 0}})}));
  end Sine;

  block Pulse "A train of rectangular pulses, from startTime on"
    extends Source;
    parameter Real amplitude = 1;
    parameter Units.Time period(min = 0) = 1;
    parameter Real duty(unit = "1", min = 0, max = 1) = 0.5 "Part of the period that a pulse lasts";
    parameter Real offset = 0 "Value between pulses";
    parameter Units.Time startTime = 0;
  protected
    discrete Units.Time pulseEnd "When the latest pulse ends";
  initial equation
    pre(pulseEnd) = if time < startTime then time else startTime + (floor((time - startTime)/period) + duty)*period;
  equation
    when sample(startTime, period) then
      pulseEnd = time + duty*period;
    end when;
    y = offset + (if time < pulseEnd then amplitude else 0);
    annotation(Icon(graphics = {
      Line(points = {{-80, -60}, {-60, -60}, {-60, 60}, {-20, 60}, {-20, -60}, {20, -60}, {20, 60}, {60, 60}, {60, -60}, {80, -60}})}));
  end Pulse;

  block Gain "y = k*u"
    extends Filter;
    parameter Real k = 1;
  equation
    y = k*u;
    annotation(Icon(graphics = {
      Polygon(points = {{-80, -80}, {80, 0}, {-80, 80}, {-80, -80}}, lineColor = {0, 0, 127}),
      Text(extent = {{-75, -25}, {25, 25}}, textString = "%k")}));
  end Gain;

  block Add "y = k1*u1 + k2*u2"
    extends Operator;
    parameter Real k1 = 1;
    parameter Real k2 = 1;
  equation
    y = k1*u1 + k2*u2;
    annotation(Icon(graphics = {
      Line(points = {{-40, 0}, {40, 0}}),
      Line(points = {{0, -40}, {0, 40}})}));
  end Add;

  block Sum "y = k[1]*u[1] + ... + k[n]*u[n]"
    extends Source;
    parameter Real k[:] = {1, 1} "One weight for each input";
    RealInput u[size(k, 1)]
      annotation(Placement(transformation(extent = {{-140, -20}, {-100, 20}})));
  equation
    y = k*u;
    annotation(Icon(graphics = {Line(points = {{40, 60}, {-40, 60}, {10, 0}, {-40, -60}, {40, -60}})}));
  end Sum;

  block Feedback "y = u1 - u2"
    RealInput u1
      annotation(Placement(transformation(extent = {{-140, -20}, {-100, 20}})));
    RealInput u2
      annotation(Placement(transformation(origin = {0, -120}, extent = {{-20, -20}, {20, 20}}, rotation = 90)));
    RealOutput y
      annotation(Placement(transformation(extent = {{100, -10}, {120, 10}})));
  equation
    y = u1 - u2;
    annotation(Icon(graphics = {
      Ellipse(extent = {{-30, -30}, {30, 30}}, lineColor = {0, 0, 127},
        fillColor = {255, 255, 255}, fillPattern = FillPattern.Solid),
      Line(points = {{-100, 0}, {-30, 0}}, color = {0, 0, 127}),
      Line(points = {{30, 0}, {100, 0}}, color = {0, 0, 127}),
      Line(points = {{0, -100}, {0, -30}}, color = {0, 0, 127}),
      Line(points = {{20, -60}, {50, -60}}),
      Text(extent = {{-150, 60}, {150, 100}}, textString = "%name")}));
  end Feedback;

  block Product "y = u1*u2"
    extends Operator;
  equation
    y = u1*u2;
    annotation(Icon(graphics = {
      Line(points = {{-30, -30}, {30, 30}}),
      Line(points = {{-30, 30}, {30, -30}})}));
  end Product;

  block Limiter "u, kept between uMin and uMax"
    extends Filter;
    parameter Real uMax = 1;
    parameter Real uMin = -uMax;
  equation
    assert(uMin <= uMax, "uMin exceeds uMax");
    y = smooth(0, if u > uMax then uMax elseif u < uMin then uMin else u);
    annotation(Icon(graphics = {Line(points = {{-80, -50}, {-40, -50}, {40, 50}, {80, 50}})}));
  end Limiter;

  block Integrator "der(y) = k*u"
    extends Filter(y(start = y_start, fixed = true));
    parameter Real k = 1;
    parameter Real y_start = 0;
  equation
    der(y) = k*u;
    annotation(Icon(graphics = {Text(extent = {{-80, -40}, {80, 40}}, textString = "1/s")}));
  end Integrator;

  block FirstOrder "y = k/(T*s + 1) u"
    extends Filter(y(start = y_start, fixed = true));
    parameter Real k = 1;
    parameter Units.Time T = 1 "Time constant";
    parameter Real y_start = 0;
  equation
    T*der(y) = k*u - y;
    annotation(Icon(graphics = {Line(points = {{-80, -60}, {-60, -10}, {-40, 20}, {-10, 45}, {30, 56}, {80, 60}})}));
  end FirstOrder;

  block TransferFunction "y = b(s)/a(s) u, starting at rest"
    extends Filter;
    parameter Real b[:] = {1} "Numerator, highest power first";
    parameter Real a[:] = {1, 1} "Denominator, highest power first";
    Real x[n](each start = 0, each fixed = true) "u/a(s) and its derivatives, highest first";
  protected
    parameter Integer n = size(a, 1) - 1;
    Real z[n + 1] "x with one more derivative in front";
  equation
    assert(size(b, 1) <= size(a, 1), "the numerator has a higher degree than the denominator");
    for i in 1:n loop
      z[i + 1] = x[i];
      der(x[i]) = z[i];
    end for;
    a*z = u;
    y = sum(b[size(b, 1) - i]*z[n + 1 - i] for i in 0:min(n, size(b, 1) - 1));
    annotation(Icon(graphics = {
      Text(extent = {{-80, 10}, {80, 70}}, textString = "b(s)"),
      Line(points = {{-70, 0}, {70, 0}}),
      Text(extent = {{-80, -70}, {80, -10}}, textString = "a(s)")}));
  end TransferFunction;

  block PID "y = (kp + ki/s + kd*s/(Tf*s + 1)) u, with limits that do not wind the integral up"
    extends Filter;
    parameter Real kp = 1;
    parameter Real ki = 0;
    parameter Real kd = 0;
    parameter Units.Time Tf = 0.01 "Time constant of the derivative's filter";
    parameter Real yMax = 1e60;
    parameter Real yMin = -yMax;
    parameter Units.Time Tt = 0.1 "Time constant with which the integral tracks a limit";
    Real integral(start = 0, fixed = true);
    Real filtered "u after the derivative's filter";
  protected
    Real unlimited;
  initial equation
    filtered = u;
  equation
    Tf*der(filtered) = u - filtered;
    unlimited = kp*u + integral + kd*der(filtered);
    y = smooth(0, if unlimited > yMax then yMax elseif unlimited < yMin then yMin else unlimited);
    der(integral) = ki*u + (if abs(ki) > 0 then (y - unlimited)/Tt else 0);
    annotation(Icon(graphics = {Text(extent = {{-80, -40}, {80, 40}}, textString = "PID")}));
  end PID;

  block Table "Linear between the rows of a table, and constant outside it"
    extends Filter;
    parameter Real table[:, 2] = [0, 0; 1, 1] "Rows of u and y, with u ascending; a repeated u is a jump";
  protected
    parameter Integer n = size(table, 1);
  equation
    for i in 1:n - 1 loop
      assert(table[i, 1] <= table[i + 1, 1], "the first column of the table must ascend");
    end for;
    y = (if u < table[1, 1] then table[1, 2] else 0) + (if u < table[n, 1] then 0 else table[n, 2])
      + sum(if not u < table[i, 1] and u < table[i + 1, 1]
            then table[i, 2] + (table[i + 1, 2] - table[i, 2])*(u - table[i, 1])/(table[i + 1, 1] - table[i, 1])
            else 0 for i in 1:n - 1);
    annotation(Icon(graphics = {Line(points = {{-80, -60}, {-40, 20}, {0, 0}, {40, 60}, {80, 60}})}));
  end Table;

  block TimeTable "Linear in time between the rows of a table, and constant outside it"
    extends Source;
    parameter Real table[:, 2] = [0, 0; 1, 1] "Rows of time and y, with time ascending; a repeated time is a jump";
  protected
    Table lookup(table = table, u = time);
  equation
    y = lookup.y;
    annotation(Icon(graphics = {
      Line(points = {{-80, -60}, {-40, 20}, {0, 0}, {40, 60}, {80, 60}}),
      Text(extent = {{20, -80}, {80, -20}}, textString = "t")}));
  end TimeTable;
end Blocks;
