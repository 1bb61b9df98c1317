model UnfedInput "What has no effect earns a warning"
  input Real a(start = 0), inflow(start = 0);
end UnfedInput;
// shell: printf 'time,a,infow\n0,1,5\n1,1,5\n' > u.csv && simcc run "$CASE" --input u.csv
// expect: no column feeds the input 'inflow'
// shell: simcc run "$CASE" --input u.csv -p inflow=0 2>errors && test ! -s errors
// run: run --solver euler --max-step 0.1
// expect: --max-step has no effect on euler
