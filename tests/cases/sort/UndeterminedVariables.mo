// run: check
model UndeterminedVariables
  Real x;
  Real y; // error: too-few-equations
  Real unused; // error: too-few-equations
equation
  x + y = time;
end UndeterminedVariables;
// expect: no equation determines unused
// expect: only 1 for the 2 unknowns y and x
