// run: check
model WhenBranchesDiffer "MLS 8.3.5.2"
  Real a, b;
equation
  when time > 0.2 then
    a = 1; // error: when-branches
  elsewhen time > 0.5 then
    b = 2;
  end when;
end WhenBranchesDiffer;
