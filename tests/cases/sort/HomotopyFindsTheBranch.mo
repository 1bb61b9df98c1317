model HomotopyFindsTheBranch "From its start, Newton's method alone would find the other root"
  Real x(start = 1);
equation
  0 = homotopy(4 + time - x^2, x + 1);
end HomotopyFindsTheBranch;
// run: run
// always: x = -sqrt(4 + time)
