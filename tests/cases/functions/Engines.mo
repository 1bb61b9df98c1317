model Engines "Every engine gives the same digits, and cc leaves nothing behind however it or simcc ends"
  function force
    input Real x[:];
    output Real f = 0;
  algorithm
    for i in 1:size(x, 1) loop
      f := f + sin(x[i])*x[i]^3/(1 + exp(x[i]))^1.5 + 0.1*0.7*sqrt(abs(x[i])) - max(x[i], 1/3)^i;
    end for;
    annotation(Inline = false);
  end force;
  Real x(start = 1, fixed = true), v(start = 0, fixed = true);
equation
  der(x) = v;
  der(v) = -x + 0.01*force({x, v, x*v});
  annotation(experiment(StopTime = 100), __simcc(solver = "rk4", step = 1e-3));
end Engines;
// shell: mkdir tmp; for engine in tcc cc auto; do TMPDIR=$PWD/tmp simcc run "$CASE" --engine $engine -o $engine.csv || exit; done; cmp tcc.csv cc.csv && cmp tcc.csv auto.csv && rmdir tmp && echo same
// expect: same
// shell: printf '#!/bin/sh\necho ran > ran; kill -9 $$\n' > killed; chmod +x killed; CC=./killed simcc run "$CASE" --step 2e-4 -o a.csv && simcc run "$CASE" --step 2e-4 --engine cc -o b.csv && cmp a.csv b.csv && cat ran
// expect: ran
// shell: CC=./killed simcc run "$CASE" --engine cc
// status: 2
// expect: the C compiler failed
// shell: mkdir tmp; mkfifo alive; printf '#!/bin/sh\nexec 3> alive; echo started >&3; sleep 1000\n' > slow; chmod +x slow; CC=./slow TMPDIR=$PWD/tmp simcc run "$CASE" --stop 1e7 -o long.csv & (read word && kill -9 $! && cat) < alive; until rmdir tmp 2> /dev/null; do sleep 0.01; done; echo clean
// expect: clean
