model BriefWindow "A signal that heads for its threshold and turns sharply there is followed to the turn"
  Real x(start = 0, fixed = true), inside(start = 0, fixed = true);
equation
  der(x) = 1;
  der(inside) = if abs(x - 53.3) < 1e-3 then 1000 else 0;
  annotation(experiment(StopTime = 100));
end BriefWindow;
// run: run
// final: inside = 2
