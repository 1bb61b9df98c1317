model MasslessNode "A mass on a spring, whose other end meets a damper at a node without mass"
  parameter Real m(unit = "kg") = 1;
  parameter Real k(unit = "N/m") = 5;
  parameter Real b(unit = "N.s/m") = 2.5;
  Real x(unit = "m", start = 0, fixed = true) "Position of the mass";
  Real v(unit = "m/s", start = 1, fixed = true);
  Real y(unit = "m", start = 0, fixed = true) "Position of the node";
equation
  v = der(x);
  m*der(v) + k*(x - y) = 0;
  0 = k*(x - y) - b*der(y);
  annotation(experiment(StopTime = 6));
end MasslessNode;

// run: run
// always: x - y = exp(-time)*sin(2*time)/2
// always: y = (2 - exp(-time)*(sin(2*time) + 2*cos(2*time)))/5
