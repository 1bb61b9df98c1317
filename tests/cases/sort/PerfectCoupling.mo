model PerfectCoupling "Coils with M^2 = L1*L2 share one flux, and so have one state"
  parameter Real L1 = 0.3, L2 = 1.2, M = 0.6;
  Real i1(start = 0.8, fixed = true), i2;
equation
  L1*der(i1) + M*der(i2) = 1 - i1;
  M*der(i1) + L2*der(i2) = -i2;
end PerfectCoupling;
// run: run
// absent: assumed-start
// always: i1 = 1 - 0.2*exp(-time/1.5)
// always: i2 = -0.4*exp(-time/1.5)
// run: run -p M=0
// always: i1 = 1 - 0.2*exp(-time/0.3)
