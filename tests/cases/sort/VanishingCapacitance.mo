model VanishingCapacitance "A function gives a capacitance of zero, so v is no state"
  function junction
    input Real v, area;
    output Real capacitance = 0;
  algorithm
    for layer in 1:2 loop
      capacitance := capacitance + area/2*(sin(v)^2 + cos(v)^2);
    end for;
  end junction;
  parameter Real area = 0;
  Real v(start = 0), c;
equation
  c = junction(v, area);
  c*der(v) = time - v;
end VanishingCapacitance;
// run: run
// always: v = time
// run: run -p area=1
// always: v = time - 1 + exp(-time)
// shell: simcc build $CASE -o program && ./program
// always: v = time
// shell: ./program -p area=1
// status: 3
// expect: compiled without der(v)
