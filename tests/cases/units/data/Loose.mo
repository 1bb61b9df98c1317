package Loose
  model Part
    parameter Real R(unit = "Ohm") = 1;
    Real v(unit = "V") = 1, i(unit = "A") = R*v;
  end Part;
end Loose;
