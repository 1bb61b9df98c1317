model MassSpringDamper "One second-order equation"
  parameter Real m(unit = "kg") = 4;
  parameter Real k(unit = "N/m") = 20;
  parameter Real b(unit = "N.s/m") = 6;
  input Real F(unit = "N", start = 10) "Applied force";
  output Real x(unit = "m", start = 0, fixed = true) "Position";
initial equation
  der(x) = 0;
equation
  m*der(der(x)) + b*der(x) + k*x = F;
  annotation(experiment(StopTime = 15));
end MassSpringDamper;

// run: run
// always: x = 0.5 - 0.5*exp(-0.75*time)*(cos(sqrt(4.4375)*time) + 0.75/sqrt(4.4375)*sin(sqrt(4.4375)*time))
// final: x = 0.5
