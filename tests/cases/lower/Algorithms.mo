model Algorithms "MLS 11.1.2"
  Real fresh(start = 2);
  Real found, halved, series;
  Integer halvings, count(start = 0, fixed = true);
algorithm
  fresh := fresh + time;
  found := 0;
  for limit in {0.25, 0.5, 2} loop
    if time < limit then
      found := limit;
      break;
    end if;
  end for;
  when sample(0.1, 0.25) then
    count := count + 1;
    halvings := 0;
    halved := 100*time;
    while halved > 1 loop
      halved := halved/2;
      halvings := halvings + 1;
    end while;
  end when;
  series := 0;
  for i in 1:300 loop
    series := 1 + series*time/(301 - i);
  end for;
end Algorithms;
// run: run
// always: fresh = 2 + time
// at 0.3: found = 0.5
// final: found = 2
// final: count = 4
// final: halvings = 7
// final: halved = 85/128
// always: series = exp(time)
