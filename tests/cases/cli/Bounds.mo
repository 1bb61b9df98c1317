model Bounds "A value outside its min and max is used, with a warning"
  parameter Real limit = 5;
  parameter Real m(min = 0) = 1;
  parameter Real share[2](each max = 0.75) = {0.5, 0.5};
  parameter Real k(max = limit) = 1;
  Real x = m*k*sum(share);
end Bounds;
// run: run -p m=-2
// expect: warning: -p m: -2 is below its min of 0
// always: x = -2
// run: run -p 'share={0.5,1}'
// expect: warning: -p share: 1 is above its max of 0.75
// run: run -p limit=10 -p k=8 -p m=0
// absent: warning
// run: run -p m=-2 --check-bounds
// status: 3
