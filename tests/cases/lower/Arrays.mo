model Arrays "MLS 10"
  parameter Real A[2, 2] = [1, 2; 3, 4];
  Real v[3] = {time, 2, 3};
  Real product2[2] = A*v[1:2];
  Real cubed[2, 2] = A^3;
  Real normal[3] = cross(v, {1, 0, time});
  Real spread[3] = linspace(time, 1, 3);
  Real total = sum(v[i]^i for i in 1:3);
  Real largest = max(outerProduct(v, {1, -2}));
  Real joined[2, 3] = transpose([v, 2*v]);
end Arrays;
// run: run
// always: product2[2] = 3*time + 8
// always: cubed[1,2] = 54
// always: normal[2] = 3 - time^2
// always: normal[3] = -2
// always: spread[2] = (time + 1)/2
// always: total = time + 31
// always: largest = 3
// always: joined[2,1] = 2*time
