model HeatRodComponents "The heat rod again, as a chain of connected capacitors and conductors"
  import Simcc.Thermal.*;
  parameter Integer N = 100 "Number of cells";
  parameter Real C(unit = "J/K") = 100 "Heat capacity of the whole rod";
  parameter Real G(unit = "W/K") = 1 "Conductance from end to end";
  parameter Real T_mean(unit = "K") = 300;
  parameter Real T_swing(unit = "K") = 50 "Amplitude of the first profile, half a cosine wave";
  HeatCapacitor cell[N](each C = C/N);
  Conductor link[N - 1](each G = G*N);
initial equation
  for i in 1:N loop
    cell[i].T = T_mean + T_swing*cos(Simcc.pi*(i - 0.5)/N);
  end for;
equation
  for i in 1:N - 1 loop
    connect(cell[i].port, link[i].a);
    connect(link[i].b, cell[i + 1].port);
  end for;
  annotation(experiment(StopTime = 50));
end HeatRodComponents;

// run: run --vars 'cell[1].T,cell[70].T'
// always: cell[1].T = 300 + 50*cos(pi*0.005)*exp(-400*sin(pi/200)^2*time) within 0.01
// always: cell[70].T = 300 + 50*cos(pi*0.695)*exp(-400*sin(pi/200)^2*time) within 0.01
