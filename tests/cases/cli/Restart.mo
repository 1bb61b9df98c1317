model Restart "--init replaces the starts, also those that initial equations give"
  Real x(unit = "m");
  Real depth(unit = "m") = -x;
  Real y(start = 1, fixed = true);
  Integer count(start = 0, fixed = true);
  parameter Real rate(unit = "1/s") = 1;
initial equation
  x = 1;
equation
  der(x) = -rate*x;
  der(y) = 2 - y;
  when time > 0.5 then
    count = pre(count) + 1;
  end when;
end Restart;
// shell: simcc run $CASE -o first.csv -o first.mat
// run: run --init first.csv
// always: x = exp(-1 - time)
// final: count = 2
// run: run --init first.mat -p y.start=5
// always: depth = -exp(-1 - time)
// always: y = 2 + 3*exp(-time)
// shell: printf 'time,Depth [cm]\n0,1\n9,-250\n' > measured.csv
// run: run --init measured.csv
// expect: no column for the state 'y'
// always: x = 2.5*exp(-time)
// run: run --init steady
// always: y = 2
// shell: printf 'time,z\n0,1\n' > other.csv
// run: run --init other.csv
// status: 2
