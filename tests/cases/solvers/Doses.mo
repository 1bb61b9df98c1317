model Doses "A function generates no events, yet each daily dose is taken"
  function dose
    input Real t;
    output Real rate;
  algorithm
    rate := if mod(t, 24) > 8 and mod(t, 24) < 9 then 1 else 0;
  end dose;
  Real taken(start = 0, fixed = true);
equation
  der(taken) = dose(time);
  annotation(experiment(StopTime = 720));
end Doses;
// run: run
// final: taken = 30 within 0.03
// run: run --solver cvode
// final: taken = 30 within 0.03
