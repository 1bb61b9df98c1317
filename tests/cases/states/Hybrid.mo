model Hybrid "Events, delays, subscripts and nonlinear loops survive"
  Real saw(start = 0, fixed = true);
  Real root(start = 1);
  Real late = delay(time, 0.5);
  Real kink[2] = {noEvent(if time > 0.5 then time else 0.5), floor(2.5*time)};
  Integer ticks(start = 0, fixed = true);
equation
  der(saw) = 1;
  when saw > 0.4 then
    reinit(saw, 0);
  end when;
  when sample(0.05, 0.2) then
    ticks = pre(ticks) + 1;
  end when;
  root*root + root = 2 + time;
end Hybrid;
// run: show states
// absent: Linear
// shell: simcc show states "$CASE" > Shown.mo && simcc run Shown.mo | sed "1s/'//g"
// final: saw = 0.2
// final: ticks = 5
// always: root = (sqrt(9 + 4*time) - 1)/2
// always: late = max(time - 0.5, 0)
// always: kink[1] = max(time, 0.5)
// at 0.5: kink[2] = 1
