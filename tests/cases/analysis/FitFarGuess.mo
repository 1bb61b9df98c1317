model FitFarGuess "A first guess whose effect is lost beside the data"
  parameter Real E = 0;
  Real stress = E*time;
end FitFarGuess;
// shell: printf 'time,stress\n0,0\n1,2e11\n2,4e11\n3,6e11\n' > steel.csv
// run: fit --data steel.csv --free E --json
// tolerance: 1e-9
// json: parameters.E.value = 2e11
// run: fit --data steel.csv --free E -p E=1e-3 --json
// tolerance: 1e-9
// json: parameters.E.value = 2e11
