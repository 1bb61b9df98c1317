model Cooling "Newton's law of cooling"
  parameter Real m(unit = "kg") = 0.25;
  parameter Real c(unit = "J/(kg.K)") = 4200 "Specific heat capacity";
  parameter Real h(unit = "W/(m2.K)") = 25 "Heat transfer coefficient";
  parameter Real A(unit = "m2") = 0.035;
  parameter Real T_ambient(unit = "K", displayUnit = "degC") = 293.15;
  Real T(unit = "K", displayUnit = "degC", start = 363.15, fixed = true);
equation
  m*c*der(T) = h*A*(T_ambient - T);
  annotation(experiment(StopTime = 3600));
end Cooling;

// run: run
// always: T = 293.15 + 70*exp(-time/1200) within 0.005
// run: run -p 'T_ambient=5 degC'
// always: T = 278.15 + 85*exp(-time/1200) within 0.005
