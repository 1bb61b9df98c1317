// run: check
model CompetingEquations
  Real x, y;
equation
  x = sin(time);
  y = 2*x;
  x + y = 1; // error: too-many-equations
end CompetingEquations;
// expect: 3 compete for
// expect: the model has 3 equations for 2 unknowns
