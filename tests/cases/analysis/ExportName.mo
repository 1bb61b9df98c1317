model ExportName "A linear block may not be named like a keyword"
  input Real u(start = 0);
  output Real x(start = 0, fixed = true);
equation
  der(x) = u - x;
end ExportName;
// run: linearize -o model.mo
// shell: simcc run model.mo -p 'u={1}'
// always: x[1] = 1 - exp(-time)
