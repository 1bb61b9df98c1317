model LongLoop "A loop of many steps over few variables becomes compiled code"
  Real integral;
algorithm
  integral := 0;
  for i in 1:200000 loop
    integral := integral + cos((i - 0.5)*time/200000)*time/200000;
  end for;
end LongLoop;
// run: run --interval 0.5
// always: integral = sin(time) within 1e-9
