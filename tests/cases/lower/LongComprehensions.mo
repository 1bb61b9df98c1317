model LongComprehensions "Long comprehensions are lowered by elements, in equations, bindings and attributes"
  parameter Integer n = 250;
  parameter Real scale = 2;
  parameter Real rate[n] = {scale*i/n for i in 1:n};
  parameter Real table[20, 15] = {100*i + j for j in 3:2:31, i in 20:-1:1};
  parameter Boolean looksBack = false;
  Real x[n](start = {square(i) for i in 0:n - 1}, each fixed = true);
  Real difference[n] = {x[i] - (if i > 1 then x[i - 1] else 0) for i in 1:n};
  Real guarded[n] = {if looksBack then x[i - 1] else i*time for i in 1:n} "Out of range only if it looks back";
  Real picked[n] = {x[1 + integer(time/2 + 0.75)] + i for i in 1:n} "The subscript is left to the run";
  Real ramp[n] = linspace(1, 3, n)*time;
  Real corner = table[2, 3]*time;
  function square
    input Real u;
    output Real y = u^2;
  algorithm
  end square;
equation
  der(x) = -{rate[i]*x[i] for i in 1:n};
end LongComprehensions;
// run: run --vars 'x[1],x[250],difference[1],difference[3],guarded[1],guarded[7],picked[5],corner,ramp[84],ramp[250]'
// always: ramp[84] = 5/3*time
// always: ramp[250] = 3*time
// always: x[250] = 249^2*exp(-2*time)
// always: difference[1] = 0
// always: difference[3] = 4*exp(-6/250*time) - exp(-4/250*time)
// always: guarded[1] = time
// always: guarded[7] = 7*time
// at 0: picked[5] = 5
// final: picked[5] = 5 + exp(-4/250)
// always: corner = 1907*time
// run: run -p scale=1 -p 'rate[2]=3' --vars 'x[2],x[250]'
// always: x[2] = exp(-3*time)
// always: x[250] = 249^2*exp(-time)
// run: run -p looksBack=true
// status: 3
// expect: subscript
