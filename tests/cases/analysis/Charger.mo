model Charger "A diode in a nonlinear loop charges two capacitors in parallel, so the index is reduced"
  parameter Real Rs = 2, R = 5, C = 0.3, C2 = 0.2;
  input Real u(start = 4);
  output Real v(start = 0.1, fixed = true), i(start = 1);
  Real v2, i1, i2, vd;
equation
  i = 0.1*(exp(vd/0.5) - 1);
  u = Rs*i + vd + v;
  v2 = v;
  C*der(v) = i1;
  C2*der(v2) = i2;
  i = i1 + i2 + v/R;
end Charger;
// Reference: SciPy's brentq for the loop and the equilibrium, and central differences.
// run: linearize --at steady --inputs u,R --outputs i,v --json
// tolerance: 1e-8
// json: y0[1] = 2.2484992133
// json: A[0][0] = -1.087382707
// json: B[0][0] = 0.687382707
// json: B[0][1] = 0.179879937
// json: C[0][0] = -0.3436913535
// json: D[0][0] = 0.3436913535
// Reference: SciPy's least_squares around its DOP853 method.
// run: fit --data $HERE/data/charging.csv --free Rs,C,v.start --json -o fit.svg
// tolerance: 1e-6
// json: parameters.Rs.value = 1.4973305612
// json: parameters.C.value = 0.6012081424
// json: parameters.v.start.value = 0.304551045
// json: parameters.Rs.stderr = 0.0112476938
// json: parameters.C.stderr = 0.0090612418
// json: parameters.v.start.stderr = 0.0063241195
// json: rms = 0.0059692303
// json: converged = true
// expect: "exact"
// shell: cat fit.svg
// expect: measured
// run: fit --data $HERE/data/charging.csv --free Rs,C,C2,v.start --json
// json: parameters.C.value + parameters.C2.value = 0.8012081424
// expect: the data cannot determine 'C'
// expect: the data cannot determine 'C2'
// absent: determine 'Rs'
// run: fit --data $HERE/data/charging.csv --free Rz
// status: 2
// expect: 'Rs'
// run: fit --free Rs
// status: 2
