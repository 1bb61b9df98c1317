model Printing "The flat model is printed as Modelica, with no more parentheses than it needs"
  function twice
    input Real u[:](each unit = "m");
    output Real y = 0;
  algorithm
    for i in 1:size(u, 1) loop
      y := y + 2*u[i];
    end for;
  end twice;
  parameter Real k[2](each unit = "m") = {1, -2} "Say \"k\"";
  Real x(start = 1, fixed = true, stateSelect = StateSelect.prefer), y;
equation
  der(x) = -(x - (y - 1))/(2*x)^2;
  y = if not (x > 0 or x < -1) then twice(k) else (-x)^2;
end Printing;
// run: show flat
// expect: input Real u[:](each unit = "m");
// expect: y := y + 2*u[i];
// expect: parameter Real k[2](each unit = "m") = {1, -2} "Say \"k\"";
// expect: Real x(start = 1, fixed = true, stateSelect = StateSelect.prefer);
// expect: der(x) = -(x - (y - 1))/(2*x)^2;
// expect: if not (x > 0 or x < -1) then Printing.twice(k) else (-x)^2;
