model Deselection "MLS 7.4: break removes a component and its connections"
  connector In = input Real;
  connector Out = output Real;
  block Gain
    In u;
    Out y = 2*u;
  end Gain;
  block Clock
    Out y = time;
  end Clock;
  model Base
    Clock source;
    Gain first, second, third;
  equation
    connect(source.y, first.u);
    connect(first.y, second.u);
    connect(second.y, third.u);
  end Base;
  extends Base(break first, break connect(third.u, second.y));
equation
  connect(source.y, second.u);
  connect(source.y, third.u);
end Deselection;
// run: run
// always: third.y = 2*time
// absent: first
