model Zeros "Transfer functions with zeros, feedthrough, and no path at all"
  parameter Real k = 3, twice = 2*k;
  input Real u(start = 0), unused(start = 0);
  output Real y, z;
  Simcc.Blocks.TransferFunction plant(b = {1, -1, 4}, a = {2, 12, 22, 12, 0}, u = u);
equation
  y = plant.y;
  z = twice*u + twice + y;
end Zeros;
// run: linearize -o Linear.mo -o linear.m -o linear.py -o linear.svg
// expect: (0.5 s^2 - 0.5 s + 2)/(s^4 + 6 s^3 + 11 s^2 + 6 s)
// expect: (6 s^4 + 36 s^3 + 66.5 s^2 + 35.5 s + 2)/(s^4 + 6 s^3 + 11 s^2 + 6 s)
// expect: marginal
// shell: simcc linearize Linear.mo
// expect: (6 s^4 + 36 s^3 + 66.5 s^2 + 35.5 s + 2)/(s^4 + 6 s^3 + 11 s^2 + 6 s)
// shell: cat linear.m linear.py linear.svg
// expect: inputs = {'u', 'unused'};
// expect: D = np.array([
// expect: Bode
// run: linearize --inputs k,twice --outputs z --json
// json: D[0][1] = 1
// run: linearize --inputs k --outputs z --json
// json: D[0][0] = 2
// run: linearize --inputs y
// status: 2
// run: linearize -o linear.txt
// status: 2
