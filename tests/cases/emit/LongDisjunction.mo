model LongDisjunction "A when with hundreds of conditions becomes a loop"
  parameter Integer n = 200;
  Boolean passed[n] = {time > i/(n + 1) for i in 1:n};
  Integer count(start = 0, fixed = true);
equation
  when passed then
    count = pre(count) + 1;
  end when;
end LongDisjunction;
// run: run --vars count
// final: count = 200
// shell: simcc emit "$CASE" -o c && test $(grep -o '||' c/model.c | wc -l) -lt 150
