model Lookup "MLS 5.3, 5.4 and 13.2"
  package Numbers
    constant Real two = 2, three = two + 1;
    type Colour = enumeration(red, green, blue);
  end Numbers;
  model World
    parameter Real g = 10;
    function weight = scale(k = g);
  end World;
  function scale
    input Real x, k;
    output Real y = k*x;
  end scale;
  model Stone
    import Lookup.Numbers.*;
    import C = Lookup.Numbers.Colour;
    outer World world;
    parameter Real m = three;
    Real f = world.weight(m);
    Integer shade = Integer(C.blue);
  end Stone;
  model Planet
    inner World world;
    Stone stones[2](m = {1, 2});
  end Planet;
  Planet planets[2](world.g = {3, 4});
  inner World world;
  Stone stone;
end Lookup;
// run: run
// final: stone.f = 30
// final: stone.shade = 3
// final: planets[1].stones[2].f = 6
// final: planets[2].stones[2].f = 8
