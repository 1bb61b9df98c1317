// run: run
model ExternalMissing
  function f
    input Real x;
    output Real y;
  external "C" y = nowhere_to_be_found(x) annotation(Library = "absent"); // error: external-symbol
  end f;
  Real y = f(time);
end ExternalMissing;
// expect: the library "absent" is neither
