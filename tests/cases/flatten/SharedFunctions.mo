package SharedFunctions "The elements of an array of components share their functions and packages"
  model Part
    constant Real k = 1;
    function f
      output Real y = k;
    end f;
    package P
      constant Real c = 2*k;
    end P;
  end Part;
  model Caller
    extends Part;
    Real y = f();
  end Caller;
  model Reader
    extends Part;
    Real y = P.c;
  end Reader;
  model Alike
    Caller callers[2](k = {3, 3});
    Reader readers[2](each k = 4);
  end Alike;
  model FunctionsDiffer
    Caller callers[2](k = {3, 4});
  end FunctionsDiffer;
  model PackagesDiffer
    Reader readers[2](k = {3, 4});
  end PackagesDiffer;
end SharedFunctions;
// run: run SharedFunctions.Alike
// final: callers[2].y + readers[2].y = 11
// run: check SharedFunctions.FunctionsDiffer
// status: 4
// run: check SharedFunctions.PackagesDiffer
// status: 4
