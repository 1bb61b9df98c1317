model TimeColumn "A first column that may not be the time in seconds earns a warning"
  input Real u;
end TimeColumn;
// shell: printf 'minutes,u\n0,1\n1,2\n' > u.csv && simcc run "$CASE" --input u.csv
// expect: the first column, 'minutes', is taken as the time in s
// shell: printf ',t,u\n0,0,1\n1,0.5,2\n2,1,2\n' > u.csv && simcc run "$CASE" --input u.csv
// expect: the first column, '', is taken as the time
// shell: printf 'seconds,u\n0,1\n1,2\n' > u.csv && simcc run "$CASE" --input u.csv 2>errors && test ! -s errors
