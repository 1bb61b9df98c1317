model Inlining "MLS 18.3"
  function clip
    input Real x;
    output Real y = 1;
  algorithm
    if x > 1 then
      return;
    end if;
    y := x;
  end clip;
  function jump
    input Real x;
    output Real y;
  algorithm
    y := if x > 0.333 then 1 else 0;
    annotation(GenerateEvents = true);
  end jump;
  Real clipped = clip(2*time);
  Real area(start = 0, fixed = true);
equation
  der(area) = jump(time);
end Inlining;
// run: run --solver euler --step 0.1 --interval 0.1
// always: clipped = min(2*time, 1)
// final: area = 0.667 within 1e-9
