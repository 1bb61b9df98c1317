// run: check
model Subtypes "MLS 5.4, 5.6.1.4, 7.3.2"
  model Small Real x = 1; end Small;
  model Large Real x = 1, y = 2; end Large;
  model Holder
    replaceable Small fine constrainedby Small;
    replaceable Large part constrainedby Large;
    outer Integer shared; // error: not-a-subtype
  end Holder;
  extends Small;
  Integer x = 2; // error: duplicate-name
  inner Real shared = 1;
  Holder holder(redeclare Large fine, redeclare Small part); // error: not-a-subtype
end Subtypes;
