model FitEvent "The time of an event is estimated"
  parameter Real onset = 1.2, slope = 1;
  Real x(start = 0, fixed = true);
equation
  der(x) = if time > onset then slope else 0;
end FitEvent;
// shell: printf 'time,x\n0,0\n1,0\n2,1\n3,3\n4,5\n' > ramp.csv
// run: fit --data ramp.csv --free onset,slope --json
// json: parameters.onset.value = 1.5 within 1e-6
// json: parameters.slope.value = 2 within 1e-6
// expect: "differences"
// With the onset fixed, the regressors are 0.8, 1.8 and 2.8.
// run: fit --data ramp.csv --free slope --json
// json: parameters.slope.value = 20.2/11.72 within 1e-8
// json: parameters.slope.stderr = sqrt((35 - 20.2^2/11.72)/4/11.72) within 1e-8
// expect: "exact"
