model BriefCrossings "No state limits the steps here, and each pulse lasts a thousandth of the run or less"
  Real x(start = 0, fixed = true);
  Real width(start = 0, fixed = true);
  Integer peaks(start = 0, fixed = true);
equation
  der(x) = 1;
  der(width) = if abs(x - 0.6123) < 1e-4 then 1e4 else 0;
  when sin(2000*x) > 0.999 then
    peaks = pre(peaks) + 1;
  end when;
end BriefCrossings;
// run: run --interval 0.5
// final: peaks = 319 within 0
// final: width = 2 within 1e-8
