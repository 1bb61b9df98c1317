model RaggedRecords "The records in the value of a modifier may differ in the sizes of their fields"
  record Wall
    parameter Integer n;
    parameter Real thickness[n];
  end Wall;
  record Side
    parameter Wall wall;
  end Side;
  model Conduction
    parameter Wall wall;
    Real total = sum(wall.thickness)*time;
  end Conduction;
  parameter Wall thin(n = 1, thickness = {2}), thick(n = 3, thickness = {1, 2, 4});
  parameter Side sides[2](wall = {thin, thick});
  Conduction walls[2](wall = sides.wall);
end RaggedRecords;
// run: run
// always: walls[1].total = 2*time
// always: walls[2].total = 7*time
