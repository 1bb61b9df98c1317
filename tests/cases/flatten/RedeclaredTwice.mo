model RedeclaredTwice "MLS 7.3.3 wants `replaceable` repeated, but libraries leave it out"
  record Wall
    parameter Real thickness = 1;
  end Wall;
  record Light = Wall(thickness = 2);
  record Heavy = Wall(thickness = 3);
  model Room
    replaceable parameter Wall wall;
    Real y = wall.thickness;
  end Room;
  model Office
    extends Room(redeclare Light wall);
  end Office;
  Office office(redeclare Heavy wall); // warning: not-replaceable
end RedeclaredTwice;
// run: run
// always: office.y = 3
