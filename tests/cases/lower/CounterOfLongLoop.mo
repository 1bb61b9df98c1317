model CounterOfLongLoop "An Integer that a compiled loop gives, where the call is large enough to get a variable"
  Real x[80] = fill(time, 80);
  Real total;
  Integer n;
algorithm
  n := 0;
  total := sin(x)*cos(x);
  while n < 3 loop
    n := n + 1;
    total := 2*total + sum(x[1 + mod(n, 3)]*x[i] for i in 1:2);
  end while;
end CounterOfLongLoop;
// run: run
// always: n = 3
// always: total = 320*sin(2*time) + 14*time^2
