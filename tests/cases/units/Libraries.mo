model Libraries "A library's own equations are not reported, but what the user writes into it is"
  parameter Real C(unit = "F") = 1;
  Loose.Part part(R = C); // error: unit-mismatch
end Libraries;
// run: check -L $HERE/data
// absent: Loose.mo:4:
// run: check -L $HERE/data --units-libs
// status: 1
// expect: warning: the two sides
