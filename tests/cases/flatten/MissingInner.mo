model MissingInner "MLS 5.4: an inner component is added" // warning: missing-inner
  model World
    parameter Real g = 10;
  end World;
  model Stone
    outer World world;
    Real f = world.g;
  end Stone;
  Stone a, b;
end MissingInner;
// run: run
// final: b.f = 10
