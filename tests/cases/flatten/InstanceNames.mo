model InstanceNames "MLS 3.7.4.4"
  model Part
    parameter Real limit;
  equation
    assert(time < limit, "from " + getInstanceName(), AssertionLevel.warning);
  end Part;
  Part parts[2](limit = {2, 0.5});
  Real x = time;
end InstanceNames;
// run: run
// expect: from InstanceNames.parts[2]
