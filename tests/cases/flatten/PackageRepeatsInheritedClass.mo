model PackageRepeatsInheritedClass "MLS 5.6.1.4 forbids this, but libraries inherit a package for its icon"
  package Icons
    partial class Tank
    end Tank;
  end Icons;
  package Parts
    extends Icons;
    model Tank // warning: duplicate-name
      Real level = 2*time;
    end Tank;
  end Parts;
  Parts.Tank tank;
end PackageRepeatsInheritedClass;
// run: run
// always: tank.level = 2*time
// run: check --pedantic
// status: 1
