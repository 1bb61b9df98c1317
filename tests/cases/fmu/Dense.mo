model Dense "Where everything depends on everything, the description does not grow with the square of the size"
  parameter Integer n = 3;
  Real x[n](each start = 1, each fixed = true);
  Real mean = sum(x)/n;
equation
  der(x) = fill(mean, n) - 2*x;
end Dense;
// shell: simcc build "$CASE" -o m.fmu && python3 -m zipfile -e m.fmu m && test $(grep -c ' dependencies=' m/modelDescription.xml) = 3
// shell: simcc build "$CASE" -p n=3000 -o m.fmu && python3 -m zipfile -e m.fmu m && test $(wc -c < m/modelDescription.xml) -lt 6000000
