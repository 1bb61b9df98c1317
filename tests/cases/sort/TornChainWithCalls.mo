model TornChainWithCalls "A call on the right does not hide that tearing this ring would amplify errors"
  function load
    input Real t;
    output Real y = 0;
  algorithm
    for i in 1:2 loop
      y := y + sin(t)/2;
    end for;
  end load;
  constant Integer n = 40;
  Real u[n];
equation
  for i in 1:n loop
    (3 + sin(time)^2)*u[i] - u[1 + mod(i, n)] = load(time);
  end for;
end TornChainWithCalls;
// run: run
// tolerance: 1e-9
// always: u[1] = sin(time)/(2 + sin(time)^2)
// always: u[20] = sin(time)/(2 + sin(time)^2)
// always: u[40] = sin(time)/(2 + sin(time)^2)
