model FreeParameter "MLS 8.6: the inflow that holds the level, and a parameter and a start that follow from it"
  parameter Real inflow(fixed = false);
  parameter Real double = 2*inflow;
  Real h(start = 4, fixed = true);
  Real z(start = double, fixed = true);
initial equation
  der(h) = 0;
equation
  der(h) = inflow - 0.5*sqrt(h);
  der(z) = -double*z;
end FreeParameter;
// run: run --vars h,z,inflow
// always: inflow = 1 within 1e-12
// always: h = 4
// always: z = 2*exp(-2*time)
// run: run -p h.start=16 --vars z
// always: z = 4*exp(-4*time)
