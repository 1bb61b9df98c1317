model ImportedLiterals "Libraries import the literals of an enumeration like constants"
  type Size = enumeration(small, large);
  type Colour = enumeration(red, green, blue);
  import big = ImportedLiterals.Size.large;
  import ImportedLiterals.Colour.*;
  Integer total = 10*Integer(big) + Integer(blue);
end ImportedLiterals;
// run: run
// final: total = 23
