package Parts "What generated models are made of; see models.grammar"
  type Gear = enumeration(low, middle, high);

  record Point
    Real x, y;
  end Point;

  record Shape
    Point corners[3];
    Real weights[3];
  end Shape;

  operator record Pair "A complex number"
    Real re, im;
    encapsulated operator function '*'
      import Parts.Pair;
      input Pair a, b;
      output Pair c;
    algorithm
      c := Pair(a.re*b.re - a.im*b.im, a.re*b.im + a.im*b.re);
    end '*';
    encapsulated operator function '-'
      import Parts.Pair;
      input Pair a, b;
      output Pair c;
    algorithm
      c := Pair(a.re - b.re, a.im - b.im);
    end '-';
  end Pair;

  function turn
    input Point p;
    input Real a = 0.5;
    output Point q;
  algorithm
    q := Point(cos(a)*p.x - sin(a)*p.y, sin(a)*p.x + cos(a)*p.y);
  end turn;

  function length
    input Point p;
    output Real l = sqrt(1 + p.x^2 + p.y^2);
  end length;

  function moved
    input Shape s;
    input Real distance;
    output Shape t;
  algorithm
    t := s;
    for i in 1:3 loop
      t.corners[i].x := t.corners[i].x + distance;
    end for;
  end moved;

  function extremes
    input Real u[:];
    output Real low = u[1], high = u[1];
  algorithm
    for i in 2:size(u, 1) loop
      if u[i] < low then
        low := u[i];
      elseif u[i] > high then
        high := u[i];
      end if;
    end for;
  end extremes;

  function series
    input Real u;
    input Integer n;
    output Real y;
  algorithm
    y := if n == 0 then 1 else 1 + sin(u)*series(u, n - 1)/n;
  end series;

  function pick
    input Real u[:];
    input Integer place;
    output Real y = 0;
  algorithm
    for i in 1:size(u, 1) loop
      y := u[i];
      if i == place then
        return;
      end if;
    end for;
  end pick;

  function reversed
    input Real u[:];
    output Real y[size(u, 1)];
  algorithm
    y := u[end:-1:1];
  end reversed;

  function polynomial
    input Real c[:], u;
    output Real y = 0;
  protected
    Integer i = 0;
  algorithm
    while i < size(c, 1) loop
      i := i + 1;
      y := y*u + c[i]/3;
    end while;
  end polynomial;

  function blend
    input Real a, b, weight = 0.25;
    output Real y;
  algorithm
    y := weight*a + (1 - weight)*b;
    annotation(Inline = true);
  end blend;

  partial function Scalar
    input Real u;
    output Real y;
  end Scalar;

  function damp
    extends Scalar;
    input Real rate;
  algorithm
    y := u/sqrt(1 + rate*u^2);
  end damp;

  function twice
    input Scalar f;
    input Real u;
    output Real y;
  algorithm
    y := f(f(u));
  end twice;

  model Pendulum "Of index three"
    parameter Real angle, push;
    Real x(start = sin(angle), fixed = true), y(start = -cos(angle));
    Real vx(start = push*cos(angle), fixed = true), vy, force;
  equation
    der(x) = vx;
    der(y) = vy;
    der(vx) = -force*x;
    der(vy) = -force*y - 9.81;
    x^2 + y^2 = 1;
  end Pendulum;

  connector Pin
    Real v;
    flow Real i;
  end Pin;

  partial model Branch
    Pin p, n;
    Real v = p.v - n.v;
  equation
    p.i + n.i = 0;
  end Branch;

  model Resistor
    extends Branch;
    parameter Real r = 1;
  equation
    v = r*p.i;
  end Resistor;

  model Diode
    extends Branch;
  equation
    p.i = v + 0.2*v^3;
  end Diode;

  model Capacitor
    extends Branch(v(start = 0));
    parameter Real c = 1;
  equation
    c*der(v) = p.i;
  end Capacitor;

  model Inductor
    extends Branch(p(i(start = 0, fixed = true)));
    parameter Real l = 1;
  equation
    l*der(p.i) = v;
  end Inductor;

  model Source
    extends Branch;
    input Real u;
  equation
    v = u;
  end Source;

  model Ground
    Pin p;
  equation
    p.v = 0;
  end Ground;

  model Network "Links between any of five nodes, each of which leaks to the ground"
    input Real u;
    parameter Integer from[:], to[:];
    replaceable model Link = Resistor constrainedby Branch;
    Link link[size(from, 1)];
    Resistor leak[5](r = 1:5), feed;
    Capacitor store(v(fixed = true));
    Source source(u = u);
    Ground ground;
  equation
    for i in 1:size(from, 1) loop
      connect(link[i].p, leak[from[i]].p);
      connect(link[i].n, leak[to[i]].p);
    end for;
    for i in 1:5 loop
      connect(leak[i].n, ground.p);
    end for;
    connect(source.p, feed.p);
    connect(feed.n, leak[from[1]].p);
    connect(store.p, leak[to[2]].p);
    connect(store.n, ground.p);
    connect(source.n, ground.p);
  end Network;

  model Cell
    parameter Real r = 1, c = 1;
    Pin left, right;
    Resistor resistor(r = r);
    Capacitor store(c = c, v(fixed = true));
    Ground ground;
  equation
    connect(left, resistor.p);
    connect(resistor.n, right);
    connect(store.p, right);
    connect(store.n, ground.p);
  end Cell;

  model Ladder
    parameter Integer n;
    input Real u;
    Cell cell[n];
    Source source(u = u);
    Ground ground;
  equation
    connect(source.n, ground.p);
    connect(source.p, cell[1].left);
    connect(cell[1:n - 1].right, cell[2:n].left);
  end Ladder;

  connector Flange
    Real angle;
    flow Real torque;
  end Flange;

  model World
    parameter Real drag = 1;
  end World;

  model Inertia
    parameter Real j = 1;
    Flange a, b;
    Real w = der(a.angle);
  equation
    a.angle = b.angle;
    j*der(w) = a.torque + b.torque;
  end Inertia;

  model Gearbox
    parameter Real ratio;
    Flange a, b;
  equation
    a.angle = ratio*b.angle;
    0 = ratio*a.torque + b.torque;
  end Gearbox;

  model Brake
    outer World world;
    Flange a;
  equation
    a.torque = world.drag*der(a.angle);
  end Brake;

  model Push
    input Real torque;
    Flange a;
  equation
    a.torque = -torque;
  end Push;

  model Drive "Two rigidly geared inertias"
    input Real torque;
    parameter Real ratio;
    parameter Boolean hasBrake;
    inner World world;
    Push push(torque = torque);
    Inertia motor, load(w(start = 0, fixed = true), a(angle(start = 0, fixed = true)));
    Gearbox gearbox(ratio = ratio);
    Brake brake if hasBrake;
  equation
    connect(push.a, motor.a);
    connect(motor.b, gearbox.a);
    connect(gearbox.b, load.a);
    connect(load.b, brake.a);
  end Drive;

  connector Port
    Real p;
    flow Real m;
    stream Real h;
  end Port;

  model Supply
    input Real m, h;
    Port port(m = -m, h = h);
  end Supply;

  model Drain
    Port port(p = 1, h = 0);
    Real h = inStream(port.h);
  end Drain;

  model Mixer
    input Real flows[2], heats[2];
    Supply supply[2](m = flows, h = heats);
    Drain drain;
  equation
    connect(supply[1].port, drain.port);
    connect(supply[2].port, drain.port);
  end Mixer;

  connector In = input Real;
  connector Out = output Real;

  partial block Filter
    In u;
    Out y;
  end Filter;

  block Gain
    extends Filter;
    parameter Real gain = 1;
  equation
    y = gain*u;
  end Gain;

  block Lag
    extends Filter(y(fixed = true));
    parameter Real t = 1;
  equation
    t*der(y) = u - y;
  end Lag;

  block Chain
    extends Filter;
    Gain first;
    replaceable Gain second constrainedby Filter;
  equation
    connect(u, first.u);
    connect(first.y, second.u);
    connect(second.y, y);
  end Chain;
end Parts;
