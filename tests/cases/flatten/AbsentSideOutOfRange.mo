model AbsentSideOutOfRange "MLS 4.4.5: a connection to an absent component is gone, with its other side"
  connector In = input Real;
  connector Out = output Real;
  block Source
    Out y = time;
  end Source;
  block Sum
    parameter Integer n;
    In u[n];
    Real y = sum(u);
  end Sum;
  parameter Boolean both = false;
  Source first, second if both;
  Sum total(n = if both then 2 else 1);
equation
  connect(total.u[1], first.y);
  connect(total.u[2], second.y);
end AbsentSideOutOfRange;
// run: run
// always: total.y = time
// run: run -p both=true
// always: total.y = 2*time
