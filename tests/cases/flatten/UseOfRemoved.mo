// run: check
model UseOfRemoved "MLS 7.4: what break removes is gone for the base class too"
  model Part
    Real y = time;
  end Part;
  model Base
    Part part;
    Real z = part.y; // error: unknown-name
  end Base;
  extends Base(break part);
end UseOfRemoved;
