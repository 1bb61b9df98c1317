model RaggedRecordsThreeWays "A size stays open while later elements of the modifier differ in other fields"
  record Zone
    parameter Real walls[:], windows[:];
  end Zone;
  parameter Zone zones[3] = {Zone({1}, {2}), Zone({3, 4}, {5}), Zone({6}, {7, 8})};
  Real total = sum(zones[2].walls) + sum(zones[3].windows);
end RaggedRecordsThreeWays;
// run: run
// always: total = 22
