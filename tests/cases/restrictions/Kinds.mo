// run: check
model Kinds "MLS 4.4.2.2, 4.5.2, 7.1.3, 15.1: base classes and prefixes"
  model M Real x = 1; end M;
  record FromModel
    extends M; // error: illegal-base
  end FromModel;
  connector Crowded
    extends Real; // error: illegal-base
    flow Real f;
  end Crowded;
  connector Counter
    Real e;
    flow Integer n; // error: illegal-prefix
  end Counter;
  connector Dry
    stream Real h; // error: stream-restriction
  end Dry;
  connector Signal input Real u; end Signal;
  FromModel a;
  Crowded b;
  Counter c;
  Dry d;
  parameter M m; // error: illegal-prefix
  output Signal s; // error: prefix-conflict
end Kinds;
