package Bench "The models of the benchmark. Each is judged by y, against exact or against a tight run of by_hand.c"
  constant Real pi = 3.141592653589793;

  model Lorenz "With a stable periodic orbit, so that a long run can be compared"
    Real x(start = 1, fixed = true), y(start = 1, fixed = true), z(start = 300, fixed = true);
  equation
    der(x) = 10*(y - x);
    der(y) = x*(350 - z) - y;
    der(z) = x*y - 8/3*z;
    annotation(experiment(StopTime = 200, Tolerance = 1e-9));
  end Lorenz;

  model Pleiades "Seven stars in a plane"
    Real p[7](start = {3, 3, -1, -3, 2, -2, 2}, each fixed = true);
    Real q[7](start = {3, -3, 2, 0, 0, -4, 4}, each fixed = true);
    Real u[7](start = {0, 0, 0, 0, 0, 1.75, -1.5}, each fixed = true);
    Real w[7](start = {0, 0, 0, -1.25, 1, 0, 0}, each fixed = true);
    Real y = p[1];
  protected
    Real cube[7, 7];
  equation
    for i in 1:7, j in 1:7 loop
      if j > i then
        cube[i, j] = 1/(((p[i] - p[j])^2 + (q[i] - q[j])^2)*sqrt((p[i] - p[j])^2 + (q[i] - q[j])^2));
      elseif j < i then
        cube[i, j] = cube[j, i];
      else
        cube[i, j] = 0;
      end if;
    end for;
    for i in 1:7 loop
      der(p[i]) = u[i];
      der(q[i]) = w[i];
      der(u[i]) = sum(j*(p[j] - p[i])*cube[i, j] for j in 1:7);
      der(w[i]) = sum(j*(q[j] - q[i])*cube[i, j] for j in 1:7);
    end for;
    annotation(experiment(StopTime = 3, Tolerance = 1e-10));
  end Pleiades;

  model VanDerPol "Stiff, for a hundred periods"
    Real x(start = 2, fixed = true), v(start = 0, fixed = true);
    Real y(start = 0, fixed = true) "An integral, which unlike x has no near-jumps to compare at";
  equation
    der(x) = v;
    der(v) = 1000*(1 - x^2)*v - x;
    der(y) = x/1000;
    annotation(experiment(StopTime = 160000, Tolerance = 1e-7));
  end VanDerPol;

  model Robertson
    Real y(start = 1, fixed = true), b(start = 0, fixed = true, nominal = 1e-4), c(start = 0, fixed = true);
  equation
    der(y) = -0.04*y + 1e4*b*c;
    der(b) = 0.04*y - 1e4*b*c - 3e7*b^2;
    der(c) = 3e7*b^2;
    annotation(experiment(StopTime = 1e5, Tolerance = 1e-8));
  end Robertson;

  model Hires "The high irradiance response of plants"
    Real x[8](start = {1, 0, 0, 0, 0, 0, 0, 0.0057}, each fixed = true, each nominal = 0.01);
    Real y = x[8];
  equation
    der(x[1]) = -1.71*x[1] + 0.43*x[2] + 8.32*x[3] + 0.0007;
    der(x[2]) = 1.71*x[1] - 8.75*x[2];
    der(x[3]) = -10.03*x[3] + 0.43*x[4] + 0.035*x[5];
    der(x[4]) = 8.32*x[2] + 1.71*x[3] - 1.12*x[4];
    der(x[5]) = -1.745*x[5] + 0.43*x[6] + 0.43*x[7];
    der(x[6]) = -280*x[6]*x[8] + 0.69*x[4] + 1.71*x[5] - 0.43*x[6] + 0.69*x[7];
    der(x[7]) = 280*x[6]*x[8] - 1.81*x[7];
    der(x[8]) = -280*x[6]*x[8] + 1.81*x[7];
    annotation(experiment(StopTime = 321.8122, Tolerance = 1e-8));
  end Hires;

  model Balls "Elastic balls from different heights: state events"
    parameter Integer n = 30;
    parameter Real fall[n] = {sqrt(1 + i/pi) for i in 1:n} "The time of each fall";
    Real h[n](start = {fall[i]^2/2 for i in 1:n}, each fixed = true), v[n](each start = 0, each fixed = true);
    Real y = h[1];
    Real exact = noEvent((fall[1]^2 - (acos(cos(pi*time/fall[1]))*fall[1]/pi)^2)/2);
  equation
    for i in 1:n loop
      der(h[i]) = v[i];
      der(v[i]) = -1;
      when h[i] < 0 then
        reinit(v[i], -pre(v[i]));
      end when;
    end for;
    annotation(experiment(StopTime = 500));
  end Balls;

  model Chopper "A coil fed by a square wave: time events"
    parameter Real half = 1e-4, tau = 1e-2;
    parameter Real decay = exp(-half/tau), low = decay/(1 + decay);
    Boolean on(start = false, fixed = true);
    Real y(start = 0, fixed = true);
    discrete Real edgeTime(start = -half, fixed = true);
    Real exact = (if on then 1 - (1 - low)*exp((edgeTime - time)/tau) else (1 - low)*exp((edgeTime - time)/tau))
      - low*exp(-time/tau);
  equation
    when sample(0, half) then
      on = not pre(on);
      edgeTime = time;
    end when;
    tau*der(y) = (if on then 1 else 0) - y;
    annotation(experiment(StopTime = 2));
  end Chopper;

  model Pendulum "Index 3, and its states change four times a swing"
    Real x(start = 1, fixed = true), y(start = 0), vx, vy(start = 0, fixed = true), force;
  equation
    der(x) = vx;
    der(y) = vy;
    der(vx) = -force*x;
    der(vy) = -force*y - 9.81;
    x^2 + y^2 = 1;
    annotation(experiment(StopTime = 100, Tolerance = 1e-8));
  end Pendulum;

  model Rod "Heated inside and cooled at both ends, with a cubic loss"
    parameter Integer n = 1000;
    parameter Real k = (n + 1)^2, heat = 100;
    Real T[n](each start = 0, each fixed = true);
    Real y = T[div(n, 2) + 1];
  equation
    for i in 1:n loop
      der(T[i]) = k*((if i > 1 then T[i - 1] else 0) + (if i < n then T[i + 1] else 0) - 2*T[i])
        + heat*(1 + sin(20*time)) - T[i]^3;
    end for;
    annotation(experiment(StopTime = 2));
  end Rod;

  model Plate "Likewise in two dimensions"
    parameter Integer n = 32;
    parameter Real k = (n + 1)^2, heat = 100;
    Real T[n, n](each start = 0, each fixed = true);
    Real y = T[div(n, 2) + 1, div(n, 2) + 1];
  equation
    for i in 1:n, j in 1:n loop
      der(T[i, j]) = k*((if i > 1 then T[i - 1, j] else 0) + (if i < n then T[i + 1, j] else 0)
        + (if j > 1 then T[i, j - 1] else 0) + (if j < n then T[i, j + 1] else 0) - 4*T[i, j])
        + heat*(1 + sin(20*time)) - T[i, j]^3;
    end for;
    annotation(experiment(StopTime = 2));
  end Plate;

  model Cube "Likewise in three"
    parameter Integer n = 10;
    parameter Real k = (n + 1)^2, heat = 100;
    Real T[n, n, n](each start = 0, each fixed = true);
    Real y = T[div(n, 2) + 1, div(n, 2) + 1, div(n, 2) + 1];
  equation
    for i in 1:n, j in 1:n, l in 1:n loop
      der(T[i, j, l]) = k*((if i > 1 then T[i - 1, j, l] else 0) + (if i < n then T[i + 1, j, l] else 0)
        + (if j > 1 then T[i, j - 1, l] else 0) + (if j < n then T[i, j + 1, l] else 0)
        + (if l > 1 then T[i, j, l - 1] else 0) + (if l < n then T[i, j, l + 1] else 0) - 6*T[i, j, l])
        + heat*(1 + sin(20*time)) - T[i, j, l]^3;
    end for;
    annotation(experiment(StopTime = 2));
  end Cube;

  connector Pin
    Real v;
    flow Real i;
  end Pin;

  model Section "Of a lossy line"
    parameter Real R = 0.01, L = 1, C = 1;
    Pin near, far;
    Real i(start = 0, fixed = true), v(start = 0, fixed = true);
  equation
    near.i = i;
    far.v = v;
    L*der(i) = near.v - v - R*i;
    C*der(v) = i + far.i;
  end Section;

  model Source
    Pin pin;
  equation
    pin.v = sin(time/4);
  end Source;

  model Ladder "Connected components"
    parameter Integer n = 300;
    Source source;
    Section sections[n];
    Real y = sections[div(n, 2) + 1].v;
  equation
    connect(source.pin, sections[1].near);
    for i in 1:n - 1 loop
      connect(sections[i].far, sections[i + 1].near);
    end for;
    annotation(experiment(StopTime = 1000));
  end Ladder;

  model Network "Each node follows the one before it and a scattered one, at rates from 1 to 10,000"
    parameter Integer n = 500;
    Real x[n](each start = 0, each fixed = true);
    Real y = x[6];
  equation
    der(x[1]) = sin(time) - x[1];
    for i in 2:n loop
      der(x[i]) = 10^mod(i, 5)*(tanh(x[i - 1] - x[i]) + 0.2*(x[mod(i*i*7, n) + 1] - x[i]));
    end for;
    annotation(experiment(StopTime = 200));
  end Network;

  model Loop "A linear loop over a grid, between states that start in one mode"
    parameter Integer n = 24;
    parameter Real across = 2 - 2*cos(pi/(n + 1)), mu = log(1 + across/2 + sqrt(across + across^2/4));
    parameter Real frequency = sqrt(1 - sinh(n*mu)/sinh((n + 1)*mu));
    Real u[n, n];
    Real x[n](start = {sin(pi*j/(n + 1)) for j in 1:n}, each fixed = true), v[n](each start = 0, each fixed = true);
    Real y = x[7];
    Real exact = sin(pi*7/(n + 1))*cos(frequency*time);
  equation
    for i in 1:n, j in 1:n loop
      4*u[i, j] = (if i > 1 then u[i - 1, j] else x[j]) + (if i < n then u[i + 1, j] else 0)
        + (if j > 1 then u[i, j - 1] else 0) + (if j < n then u[i, j + 1] else 0);
    end for;
    der(x) = v;
    der(v) = u[1, :] - x;
    annotation(experiment(StopTime = 200));
  end Loop;

  model Output "Every variable, at 200,000 points"
    Real x[20](each start = 1, each fixed = true), v[20](each start = 0, each fixed = true);
    Real y = x[1];
    Real exact = cos(time);
  equation
    der(x) = v;
    der(v) = {-i*x[i] for i in 1:20};
    annotation(experiment(StopTime = 100, Interval = 5e-4));
  end Output;

  model Echo "All that a run remembers, for its memory"
    Real x(start = 1, fixed = true), v(start = 0, fixed = true), position(start = 0, fixed = true), y, back;
    Integer crossings(start = 0, fixed = true);
    String label(start = "", fixed = true);
  equation
    der(x) = v;
    der(v) = -4*pi^2*x;
    der(position) = 1;
    (back, y) = spatialDistribution(delay(x, 0.7), 0, position, true);
    when {x > 0, x < 0} then
      crossings = pre(crossings) + 1;
      label = "crossing number " + String(crossings);
    end when;
    annotation(experiment(Interval = 1));
  end Echo;

  model Lags "A chain of lags, for the analysis commands"
    parameter Integer n = 2;
    parameter Real rate = 1;
    input Real u(start = 1);
    output Real y = x[1];
    Real x[n](each start = 0, each fixed = true);
  equation
    der(x[1]) = rate*(u - x[1]);
    for i in 2:n loop
      der(x[i]) = x[i - 1] - x[i]^3 - x[i];
    end for;
    annotation(experiment(StopTime = 5));
  end Lags;
end Bench;
