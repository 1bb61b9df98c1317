model RunTimeSubscripts
  parameter Integer shift = 0;
  Real table[2, 2] = [time, 2; 3, 4];
  Integer i = if time < 0.5 then 1 else 2 + shift;
  Real picked = table[i, 1];
  Real marks[2];
algorithm
  marks := {0, 0};
  marks[i] := time;
end RunTimeSubscripts;
// run: run
// at 0.25: picked = 0.25
// at 0.75: picked = 3
// at 0.25: marks[1] + 2*marks[2] = 0.25
// at 0.75: marks[1] + 2*marks[2] = 1.5
// run: run -p shift=1
// status: 3
