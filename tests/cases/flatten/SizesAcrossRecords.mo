model SizesAcrossRecords "A field of a record's value may take its size from another field of that record"
  record Field
    parameter Integer n;
    parameter Real depth[:];
  end Field;
  parameter Field named = given, made = Field(n = 3, depth = depths);
  parameter Field given(n = 2, depth = fill(5, named.n));
  parameter Real depths[made.n] = 1:made.n;
  Real y = (sum(named.depth) + sum(made.depth))*time;
end SizesAcrossRecords;
// run: run
// always: y = 16*time
