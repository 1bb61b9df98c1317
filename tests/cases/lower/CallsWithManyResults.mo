model CallsWithManyResults "One equation holds such a call, for parameters and at events"
  parameter Integer n = 300;
  parameter Real a = 2, rate[n] = multiples(a, n);
  parameter Real b(fixed = false), late[n] = multiples(b, n) "Known only after initialization";
  parameter Real never[n] = if a > 100 then multiples(-1, n) else zeros(n);
  discrete Real sampled[n](each start = 0, each fixed = true);
  Integer count(start = 1, fixed = true);
  Real steps[n] = multiples(count, n);
  Real x[n](each start = 0, each fixed = true);
  function multiples
    input Real u;
    input Integer n;
    output Real y[n];
  algorithm
    assert(u >= 0, "called outside its branch");
    for i in 1:n loop
      y[i] := i*u;
    end for;
    annotation(Inline = false);
  end multiples;
initial equation
  b^3 = 27;
equation
  der(x) = rate + late + never;
  when sample(0.25, 0.5) then
    sampled = multiples(time, n);
    count = pre(count) + 1;
  end when;
end CallsWithManyResults;
// run: run --vars 'x[1],x[300],sampled[1],sampled[2],sampled[300],steps[200]'
// always: x[1] = 5*time
// always: x[300] = 1500*time
// at 0.1: sampled[300] = 0
// at 0.5: sampled[1] = 0.25
// at 0.5: sampled[2] = 0.5
// final: sampled[300] = 225
// at 0: steps[200] = 200
// final: steps[200] = 600
// run: run -p a=1 -p 'rate[2]=0' --vars 'x[2],x[3]'
// always: x[2] = 6*time
// always: x[3] = 12*time
// shell: simcc show dae "$CASE" | grep -c multiples
// expect: 5
// shell: simcc show states "$CASE" > States.mo && simcc check States.mo
