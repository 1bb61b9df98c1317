model Arrays "MLS 10 and 12.4.5: arrays whose sizes a function learns when it runs"
  function positives
    input Real x[:];
    output Real y[:];
  algorithm
    for element in x loop
      if element > 0 then
        y := cat(1, y, {element});
      end if;
    end for;
  end positives;
  function checks
    input Real A[:, :];
    input Real v[size(A, 2)];
    output Real y[14];
  protected
    Integer n = size(v, 1);
    Real w[n] = v;
    Real B[:, :] = transpose(A);
    Real C[n, n];
  algorithm
    y[1] := sum(positives(v)) + size(positives(v), 1);
    y[2] := v*(B*A)*v;
    w[n:-1:1] := w;
    y[3] := w[1] + 10*w[end];
    w := cross(w, v);
    y[4] := w*v;
    B := [A; A[1:1, :]];
    y[5] := B[3, 2] + size(B, 1);
    C := identity(n) + 2*diagonal(v) - outerProduct(v, ones(n));
    y[6] := sum(C);
    C[:, 2] := linspace(0, 1, n);
    y[7] := sum(C[{1, 3}, 2]);
    y[8] := max(abs(A .* A .- 1)) + min(v[i]*j for i in 1:n, j in 1:2);
    y[9] := product(2 .^ (1:n));
    C := symmetric(skew(v))^2;
    y[10] := C[1, 1];
    w := sum(A[i, :] for i in 1:size(A, 1));
    y[11] := w[2];
    B := {v*i for i in 1:4};
    y[12] := scalar(B[4:4, 3:3]) + sum(size(B));
    y[13] := sum(if n > 3 then v else v[2:end]);
    y[14] := sum(vector(matrix(v))) + sum(fill(v, 2));
  end checks;
  Real y[14] = checks([1, 2, 3; 4, 5, 6], {time + 1, -2, 3});
end Arrays;
// run: run
// tolerance: 1e-12
// always: y[1] = time + 6
// always: y[2] = (time + 6)^2 + (4*time + 12)^2
// always: y[3] = 13 + 10*time
// always: y[4] = 0
// always: y[5] = 5
// always: y[6] = 1 - time
// always: y[7] = 1
// always: y[8] = 31
// always: y[9] = 64
// always: y[10] = 13
// always: y[11] = 7
// always: y[12] = 19
// always: y[13] = 1
// always: y[14] = 3*(time + 2)
