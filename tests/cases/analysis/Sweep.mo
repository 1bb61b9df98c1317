model Sweep
  parameter Real k(unit = "1/s") = 1;
  parameter Integer n = 1;
  Real x(unit = "m", start = 1, fixed = true);
  Real y[n] = fill(x, n);
equation
  der(x) = -k*x;
  assert(k < 100, "too fast, \"really\"");
end Sweep;
// run: sweep --vary k=1:0.5:2 --vary 'x.start={1 m,200 cm}' --report 'final(x),max(x),min(x),mean(x)' -o - -o s.svg
// rows: 6
// row 2: k + x.start = 3
// row 3: k + x.start = 2.5
// row 6: run = 6
// always: final(x) = x.start*exp(-k)
// always: max(x) = x.start
// always: min(x) = final(x)
// always: mean(x) = x.start*(1 - exp(-k))/k
// shell: cat s.svg
// expect: k = 1.5, x.start = 2
// run: sweep --vary 'k={1,200,2}' --report 'final(x)'
// status: 3
// expect: too fast, ""really""
// row 3: final(x) = exp(-2)
// run: sweep --vary k=0:0.1:0.3
// expect: 4,0.3,
// run: sweep --vary n=1:3
// status: 2
// run: sweep --vary 'k={1 kg}'
// status: 2
// run: sweep --vary k=3:1
// status: 2
// run: sweep --vary k=1:2 --report 'median(x)'
// status: 2
// run: sweep --vary 'x.start=10:10:30 cm'
// status: 2
// expect: give each number its unit, as in '10 cm'
// run: sweep --vary 'x.start=0:10 cm:30 cm' -o -
// expect: 4,0.3,
// run: sweep --vary 'x.start=1 cm:3 cm' -o -
// expect: 3,0.03,
