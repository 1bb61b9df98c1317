model ExplicitMethodsNeedNoWeights "A large run with an explicit method drops the Jacobian, but not that of its loops"
  parameter Integer n = 1500;
  Real x[n](each start = 1, each fixed = true), root[n](each start = 1);
equation
  for i in 1:n loop
    root[i]^3 + root[i] = x[i]^3 + x[i];
    der(x[i]) = -root[i]*x[i];
  end for;
end ExplicitMethodsNeedNoWeights;
// run: run --solver rk4 --interval 0.05 --vars 'x[7],root[1500]'
// unverified: --verify keeps everything
// always: x[7] = 1/(1 + time)
// always: root[1500] = 1/(1 + time)
// shell: echo 'model Lag Real x(start = 0); equation der(x) = 8 - x^3; end Lag;' > Lag.mo && simcc run Lag.mo --solver euler --init steady
// always: x = 2
