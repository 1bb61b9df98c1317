package Lib "Ships a library as C source only"
  function triple
    input Real x;
    output Real y;
  external "C" y = lib_triple(x) annotation(Include = "#include \"lib.h\"", Library = "Tripler");
  end triple;
  model Use
    Real y = triple(time);
  end Use;
end Lib;
