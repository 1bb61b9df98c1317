model TornChainOfValves "A ladder of curves is cut, since their slopes grow a millionfold as its valves close"
  constant Integer n = 8;
  Real resistance = 10^(6*time);
  Real p[n + 1] "at the nodes", m[n + 1] "through the valves", drop[n], leak[n];
equation
  p[1] = 1;
  m[n + 1] = 0;
  for i in 1:n loop
    drop[i] = p[i] - p[i + 1];
    drop[i] = resistance*m[i]*sqrt(1 + 1e-20*m[i]^2);
    leak[i] = p[i + 1]*sqrt(1 + 1e-20*p[i + 1]^2);
    m[i] = leak[i] + m[i + 1];
  end for;
end TornChainOfValves;
// run: run
// final: p[2] = 1/(1e6 + 2) within 1e-12
