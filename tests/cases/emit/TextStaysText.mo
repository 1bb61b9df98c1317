model TextStaysText
  Real '*/ x ??/'(start = 1, fixed = true), 'a b', a_b;
equation
  der('*/ x ??/') = -'*/ x ??/' /* a comment */ + 0*time;
  'a b' = 2*'*/ x ??/';
  a_b = 'a b' + time;
end TextStaysText;
// run: run --engine cc
// always: a_b = 2*exp(-time) + time
