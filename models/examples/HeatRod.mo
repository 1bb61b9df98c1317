model HeatRod "A rod of N cells, insulated at both ends, evens out its temperature"
  parameter Integer N = 100 "Number of cells";
  parameter Real L(unit = "m") = 0.1;
  parameter Real alpha(unit = "m2/s") = 1e-4 "Thermal diffusivity";
  parameter Real T_mean(unit = "K") = 300;
  parameter Real T_swing(unit = "K") = 50 "Amplitude of the first profile, half a cosine wave";
  final parameter Real dx(unit = "m") = L/N;
  Real T[N](each unit = "K", each nominal = 300);
initial equation
  for i in 1:N loop
    T[i] = T_mean + T_swing*cos(Simcc.pi*(i - 0.5)/N);
  end for;
equation
  der(T[1]) = alpha*(T[2] - T[1])/dx^2;
  for i in 2:N - 1 loop
    der(T[i]) = alpha*(T[i - 1] - 2*T[i] + T[i + 1])/dx^2;
  end for;
  der(T[N]) = alpha*(T[N - 1] - T[N])/dx^2;
  annotation(experiment(StopTime = 50));
end HeatRod;

// The profile is an eigenvector of the cells' equations, with the rate 4*alpha*sin(pi/(2*N))^2/dx^2.
// run: run --vars 'T[1],T[70]'
// always: T[1] = 300 + 50*cos(pi*0.005)*exp(-400*sin(pi/200)^2*time) within 0.01
// always: T[70] = 300 + 50*cos(pi*0.695)*exp(-400*sin(pi/200)^2*time) within 0.01
// run: run -p N=1000 --vars 'T[1]'
// always: T[1] = 300 + 50*cos(pi*0.0005)*exp(-40000*sin(pi/2000)^2*time) within 0.01
