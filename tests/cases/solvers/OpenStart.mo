model OpenStart "At rest without a flow, the two volumes are only known to be equally warm"
  parameter Real flowRate = 0;
  Real T1(start = 300), T2(start = 300);
initial equation
  der(T1) = 0;
  der(T2) = 0;
equation
  der(T1) = flowRate*(350 - T1) + T2 - T1;
  der(T2) = T1 - T2;
end OpenStart;
// run: run
// always: T1 = 300
// always: T2 = 300
// run: run -p flowRate=1
// always: T2 = 350
