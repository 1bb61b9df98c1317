// run: check
model Faults "What is evaluated while compiling is checked for its domain"
  constant Integer sizes[2] = {1, 2}, zero = 0;
  Real a[integer(sqrt(zero - 1))]; // error: domain
  Real b[integer(1/zero)]; // error: domain
  Real c[sum(sizes[i] for i in 1:3)]; // error: subscript-range
end Faults;
