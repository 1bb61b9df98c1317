model InstanceNames "MLS 3.7.4.4"
  model Part
  equation
    assert(time < 0.5, "from " + getInstanceName(), AssertionLevel.warning);
  end Part;
  Part parts[2];
  Real x = time;
end InstanceNames;
// run: run
// expect: from InstanceNames.parts[1]
// expect: from InstanceNames.parts[2]
