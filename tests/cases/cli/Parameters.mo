model Parameters "-p takes any literal, and is never ignored"
  type Mode = enumeration(slow, fast);
  parameter Real length(unit = "m") = 1;
  parameter Real area(unit = "m2") = length^2;
  parameter Real T0(unit = "K") = 300;
  parameter Real rise(unit = "K") = 1 annotation(absoluteValue = false);
  parameter Real k[2, 2] = {{1, 2}, {3, 4}};
  parameter Real weights[:] = {1, 2};
  parameter Integer n = 2;
  parameter Boolean on = false;
  parameter Mode mode = Mode.slow;
  parameter String word = "a";
  final parameter Real twice = 2*k[1, 1];
  constant Real c = 3;
  Real y = (if on then 10 else 0) + (if mode == Mode.fast then 100 else 0) + (if word == "b, c" then 1000 else 0);
  Real total = sum(weights);
  Real x[n](each start = 1, each fixed = true);
equation
  der(x) = -x;
end Parameters;
// run: run -p 'length=30 cm' -p 'T0=20 degC' -p 'rise=5 degC' --vars area,T0,rise
// final: area = 0.09 within 1e-15
// final: T0 = 293.15 within 1e-12
// final: rise = 5 within 0
// run: run -p on=true -p mode=Mode.fast -p 'word="b, c"'
// always: y = 1110
// run: run -p 'k=[5, 6; 7, 8]' -p 'k[2, 1]=9' --vars 'twice,k[2,1],k[2,2]'
// expect: time,twice,"k[2,1]","k[2,2]"
// expect: 0,10,9,8
// run: run -p 'weights={1, 2, 4}' -p n=3 -p 'x[3].start=5' -p area=7 --vars total,x,area
// always: total = 7
// always: area = 7
// always: x[2] = exp(-time)
// always: x[3] = 5*exp(-time)
// run: run -p 'length=3 kg'
// status: 2
// run: run -p lenght=3
// status: 2
// expect: did you mean 'length'?
// run: check -p twice=3
// status: 2
// expect: final
// run: run -p c=4
// status: 2
// expect: constant
// run: run -p n=2.5
// status: 2
// run: run -p mode=medium
// status: 2
// run: run -p 'x[3].start=1'
// status: 2
// expect: the last is 'x[2]'
// run: run -p y.start=1
// status: 2
// expect: no effect
// run: run -p y=1
// status: 2
