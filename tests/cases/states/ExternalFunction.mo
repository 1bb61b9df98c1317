model ExternalFunction "External code has no text"
  function root
    input Real x;
    output Real y;
  external "C" y = cbrt(x);
  end root;
  Real x = root(time);
end ExternalFunction;
// run: show states
// status: 4
// expect: root, which is external
// absent: In state form
