// run: check
// expect: its value before the event is pre(n)
model Slips "What is legal but seldom meant gets a warning that names the cause"
  function f
    input Real x;
    output Real y; // warning: unset-output
    output Real set;
  algorithm
    set := x;
  end f;
  parameter Real m(min = 0) = -1; // warning: out-of-bounds
  parameter Real edge(min = 0, max = 1) = 1;
  Real T(max = 400, start = 500, fixed = true); // warning: out-of-bounds
  Integer n(start = 0, fixed = true);
equation
  der(T) = f(time);
  when time > 0.5 then
    n = n + 1; // warning: missing-pre
  end when;
  annotation(experiment(stopTime = 10, __Vendor_Algorithm = "x")); // warning: ignored-setting
end Slips;
