package InheritedTwice "MLS 5.6.1.4: elements that two base classes declare alike count once"
  model First
    type Length = Real(unit = "m");
    model Part
      import Own = InheritedTwice;
      extends Base(k = 2);
      Real z[2] = {if k > 0 then -sum(i for i in 1:2) else max(k, 1), (k + 1)*time};
    end Part;
    Part part;
  end First;
  model Second
    type Length = Real(unit = "m");
    model Part
      import Own = InheritedTwice;
      extends Base(k = 2);
      Real z[2] = {if k > 0 then -sum(i for i in 1:2) else max(k, 1), (k + 1)*time};
    end Part;
    Part part;
  end Second;
  model Other
    model Part
      import Own = InheritedTwice;
      extends Base(k = 2);
      Real z[2] = {if k > 0 then -sum(i for i in 1:3) else max(k, 1), (k + 1)*time};
    end Part;
  end Other;
  model Base
    parameter Real k = 1;
  end Base;
  model Alike
    extends First;
    extends Second;
    Length l = 1;
  end Alike;
  model Unlike
    extends First;
    extends Other;
  end Unlike;
end InheritedTwice;
// run: run InheritedTwice.Alike --pedantic
// always: part.z[1] = -3
// always: part.z[2] = 3*time
// run: check InheritedTwice.Unlike --pedantic
// status: 1
// expect: [duplicate-name]
