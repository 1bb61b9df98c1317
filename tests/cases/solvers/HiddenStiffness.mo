model HiddenStiffness "The largest errors are in a slow state, which feels the fast one through a square root"
  Real x(start = 301, fixed = true), heat(start = 0, fixed = true);
equation
  der(x) = 300 - x;
  der(heat) = 1e-3*cos(time/1e4) + noEvent(1e3*sqrt(abs(x - 300)));
  annotation(experiment(StopTime = 1e4));
end HiddenStiffness;
// run: run --stats
// expect: rosenbrock
// final: x = 300
