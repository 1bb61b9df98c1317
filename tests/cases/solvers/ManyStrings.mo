model ManyStrings "Texts that are still in use survive while thousands of others are dropped"
  Integer count(start = 0, fixed = true);
  String latest(start = "", fixed = true), kept(start = "", fixed = true);
  Boolean isIntact(start = true, fixed = true);
equation
  when sample(0, 1) then
    count = pre(count) + 1;
    latest = "tick " + String(count);
    kept = if count == 7 then latest else pre(kept);
    isIntact = pre(isIntact) and (count == 1 or pre(latest) == "tick " + String(count - 1))
      and (count < 7 or kept == "tick " + String(floor(7.5 + 0*count)));
  end when;
  annotation(experiment(StopTime = 5000, Interval = 5000));
end ManyStrings;
// run: run --vars isIntact,count
// final: isIntact = 1
// final: count = 5001
