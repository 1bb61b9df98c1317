model Standard "What FMI asks of dependencies and of the logger"
  parameter Real k = 2;
  parameter Real twice = 2*k;
  parameter Real other = 1;
  output Real y = twice*time;
  output Real h(start = 0, fixed = true);
equation
  der(h) = other;
  assert(h < 1, "tank #1 is high", AssertionLevel.warning);
end Standard;
// shell: for v in 2 3; do simcc build $CASE -o $v.fmu --fmi $v && python3 -m zipfile -e $v.fmu . && cat modelDescription.xml; done
// expect: <Unknown index="5" dependencies="1"/>
// expect: <Output valueReference="4" dependencies="0 1"/>
// shell: python3 "$HERE/data/host.py" 2.fmu logging
// expect: tank ##1 is high
// expect: quiet,logged
// final: quiet = 0
// final: logged = 1
// shell: python3 "$HERE/data/host.py" 3.fmu logging
// expect: tank #1 is high
// final: quiet = 0
// final: logged = 1
// shell: simcc build "$ROOT/models/examples/stockflow/Growth.xmile" -o g.fmu && python3 -m zipfile -e g.fmu . && cat modelDescription.xml
// expect: <CoSimulation
// absent: <ModelExchange
