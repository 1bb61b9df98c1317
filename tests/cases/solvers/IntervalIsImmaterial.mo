model IntervalIsImmaterial "Output points leave no trace, not even in the guesses of a loop"
  Real x(start = 2, fixed = true), v(start = 0, fixed = true);
  Real force;
equation
  der(x) = v;
  der(v) = 100*(1 - x^2)*v - force;
  force + 0.1*force^3 = if x > 0 then x else 2*x;
end IntervalIsImmaterial;
// shell: for solver in auto rk45 rosenbrock cvode; do for interval in 0.37 300; do simcc run "$CASE" --stop 300 --solver $solver --interval $interval --vars x,v | tail -n 1 > $interval.csv; done; grep '^300,' 300.csv && cmp 0.37.csv 300.csv || exit 1; done
