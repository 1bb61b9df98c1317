model GridsRunAlongRows "The inside of a grid needs no index for each cell"
  parameter Integer n = 20, m = 30;
  Real u[n, m], laplacian[n, m];
equation
  for i in 1:n, j in 1:m loop
    u[i, j] = (i^3 + 2*j^3)*time;
    laplacian[i, j] = if i == 1 or i == n or j == 1 or j == m then u[i, j] + 1
      else u[i - 1, j] + u[i + 1, j] + u[i, j - 1] + u[i, j + 1] - 4*u[i, j];
  end for;
end GridsRunAlongRows;
// run: run --vars 'laplacian[2,2],laplacian[2,29],laplacian[3,2],laplacian[3,1],laplacian[11,30],laplacian[19,29]'
// always: laplacian[2,2] = (6*2 + 12*2)*time
// always: laplacian[2,29] = (6*2 + 12*29)*time
// always: laplacian[3,2] = (6*3 + 12*2)*time
// always: laplacian[19,29] = (6*19 + 12*29)*time
// always: laplacian[3,1] = 29*time + 1
// always: laplacian[11,30] = 55331*time + 1
// shell: simcc emit "$CASE" -o c && cat c/model.c
// expect: for (int i = run[0]
