model DerivativeAnnotations "MLS 12.7: order, zeroDerivative, noDerivative, and der of a function"
  function wave
    input Real k, x;
    output Real y;
  external "C" y = wave(k, x) annotation(Include = "double sin(double); static double wave(double k, double x) { return k*sin(x); }");
    annotation(derivative(zeroDerivative = k) = waveRate, derivative = waveFullRate);
  end wave;
  function waveRate
    input Real k, x, dx;
    output Real dy;
  external "C" dy = rate(k, x, dx) annotation(Include = "double cos(double); static double rate(double k, double x, double dx) { return k*cos(x)*dx; }");
    annotation(derivative(order = 2, zeroDerivative = k) = waveSecondRate);
  end waveRate;
  function waveSecondRate
    input Real k, x, dx, ddx;
    output Real ddy = k*(cos(x)*ddx - sin(x)*dx^2);
  end waveSecondRate;
  function waveFullRate
    input Real k, x, dk, dx;
    output Real dy = dk*sin(x) + k*cos(x)*dx;
  end waveFullRate;
  function cube
    input Real x, square;
    output Real y;
  algorithm
    y := x*square;
    annotation(derivative(noDerivative = square) = cubeRate, Inline = false);
  end cube;
  function cubeRate
    input Real x, square, dx;
    output Real dy = 3*square*dx;
  end cubeRate;
  function energy
    input Real m, v;
    output Real e;
  algorithm
    e := m*v^2/2;
  end energy;
  function momentum = der(energy, v);
  function mixed = der(energy, v, m);
  Real a = wave(2, time^2), da = der(a), dda = der(da);
  Real b = wave(time, time), db = der(b);
  Real c = cube(time, time^2), dc = der(c);
  Real p = momentum(3, time), q = mixed(3, time);
  Real root(start = 1) "The Jacobian of its loop must not use cubeRate";
equation
  cube(root, 2) + root^3 = 12;
end DerivativeAnnotations;
// run: run
// tolerance: 1e-8
// always: da = 4*time*cos(time^2)
// always: dda = 4*cos(time^2) - 8*time^2*sin(time^2)
// always: db = sin(time) + time*cos(time)
// always: dc = 3*time^2
// always: p = 3*time
// always: q = time
// always: root = 2
