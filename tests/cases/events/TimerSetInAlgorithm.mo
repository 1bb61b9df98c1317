model TimerSetInAlgorithm "A deadline counts from the time that an earlier statement has just noted"
  Boolean on(start = true, fixed = true);
  discrete Real since(start = 0, fixed = true);
algorithm
  when time > 3 then
    since := time;
    on := false;
  end when;
  when not on and time >= since + 2 then
    on := true;
  end when;
end TimerSetInAlgorithm;
// run: run --stop 6
// from 3 to 5: on = false
// final: on = true
