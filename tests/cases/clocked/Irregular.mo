model Irregular "MLS 16.3: an event clock whose condition reads its own output, and a varying interval"
  Real level(start = 0), gap;
  Integer next(start = 2), ticks(start = 0);
equation
  when Clock(time > hold(level) + 0.3, 5) then
    level = sample(time);
    gap = interval();
  end when;
  when Clock(next, 10) then
    next = previous(next) + 1;
    ticks = previous(ticks) + 1;
  end when;
end Irregular;
// run: run --stop 1.5 --interval 0.05
// at 0.25: ticks = 1
// at 0.35: ticks = 2
// at 0.35: gap = 5
// at 0.65: ticks = 2
// at 0.75: ticks = 3
// at 1.25: ticks = 4
// at 1: level = 0.9
// at 1: gap = 0.3
