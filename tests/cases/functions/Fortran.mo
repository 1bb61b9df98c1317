model Fortran "MLS 12.9.1.2: FORTRAN takes matrices by columns"
  function solve
    input Real A[:, size(A, 1)];
    input Real b[size(A, 1)];
    output Real x[size(A, 1)] = b;
  protected
    Integer n = size(A, 1), info, pivots[size(A, 1)];
    Real LU[size(A, 1), size(A, 1)] = A, work[100];
  external "FORTRAN 77" dgels("N", n, n, 1, LU, n, x, n, work, 100, info) annotation(Library = "lapack");
  end solve;
  Real x[2] = solve([1, 2; 0, 4], {time, 8});
end Fortran;
// run: run
// always: x[1] = time - 4 within 1e-12
// always: x[2] = 2 within 1e-12
