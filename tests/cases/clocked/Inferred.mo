package Inferred "MLS 16.7.5 and 16.8.4: clocks and solver methods that are not stated"
  model NoClock
    Integer fast(start = 0) = previous(fast) + 1;
    Integer slow = subSample(fast, 2);
    Integer held = hold(slow);
  end NoClock;
  model Method
    Real u = sample(1, Clock(Clock(1, 10), solverMethod = "ExplicitEuler"));
    Real x(start = 0, fixed = true);
    Real held = hold(x);
  equation
    der(x) = subSample(u, 2) - x;
  end Method;
  model TooEarly
    Real u = sample(time, Clock(1, 10));
    Real y = backSample(u, 1);
  end TooEarly;
end Inferred;
// run: run Inferred.NoClock --stop 3.5 --interval 0.5
// expect: [default-clock]
// at 1.5: held = 1
// final: held = 3
// run: run Inferred.Method --stop 0.5
// final: held = 1 - 0.8^2
// run: check Inferred.TooEarly
// status: 1
// expect: before its base clock
