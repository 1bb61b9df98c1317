model Arrays "MLS 10"
  type Axis = enumeration(x, y, z);
  parameter Real A[:, size(A, 1)] = [1, 2; 3, 4];
  parameter Integer order[:] = {3, 1, 2};
  Real v[Axis] = {1, 2, 3};
  Real flags[Boolean] = {5, 6};
  Real B[3, 2] = [A; transpose([{7, 8}])];
  Real picked[3] = B[order, end];
  Real table[2, 3] = {i + 10*j for i in 1:3, j in 1:2};
  Real columns[2] = sum(B[i, :] for i in 1:3);
  Real partial_sums[3] = {sum(picked[1:i]) for i in 1:3};
  Real quadratic = {1, 1}*A^2*{1, 0};
  Real chosen = v[Axis.y] + flags[time > 0.5];
  Real doubled[Axis], joined[4] = cat(1, linspace(0, 1, 3), {max(A)});
equation
  for a loop
    doubled[a] = 2*v[a];
  end for;
end Arrays;
// run: run
// final: picked[1] = 8
// final: table[2,3] = 23
// final: columns[2] = 14
// final: partial_sums[3] = 14
// final: quadratic = 22
// at 0: chosen = 7
// final: chosen = 8
// final: joined[2] = 0.5
// final: joined[4] = 4
