model Inputs "Linear between rows, a jump at a repeated time, and held for a discrete input"
  input Real u;
  input Boolean open(start = false);
  input Real bias(start = 7);
  Real area(start = 0, fixed = true);
  Real slope = der(u);
equation
  der(area) = u;
end Inputs;
// run: run --input $HERE/data/inputs.csv --stop 3 --interval 0.25
// from 0 to 1: area = time^2
// from 0 to 1: slope = 2
// from 1 to 2: slope = 0
// before 2: u = 2
// at 2: u = -1
// final: area = 2 within 1e-9
// from 0 to 1: open = 0
// from 1 to 3: open = 1
// always: bias = 7
// run: run --input $HERE/data/inputs.csv --stop 5
// expect: covers only the times from 0 to 3
// final: area = 0
// run: run -p u=3 -p open=true
// always: area = 3*time
// always: open = 1
// run: run
// status: 2
// expect: nothing feeds the input 'u'
// run: run --input $HERE/data/inputs.csv -p u=1
// status: 2
