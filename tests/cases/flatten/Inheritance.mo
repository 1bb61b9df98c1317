model Inheritance "MLS 5.6.1.4 and 7.3.1: one element along two paths, and class extends without redeclare"
  package Light
    constant Real density = 1;
  end Light;
  package Heavy
    constant Real density = 9;
  end Heavy;
  partial model Ports
    replaceable package Medium = Light;
    Real shared;
  equation
    shared = Medium.density;
  end Ports;
  partial model Volume
    extends Ports;
    replaceable model Wall
      Real thickness = 1;
    end Wall;
    Wall old;
  end Volume;
  extends Ports(redeclare final package Medium = Heavy);
  extends Volume(redeclare final package Medium = Heavy);
  model extends Wall(thickness = 2)
  end Wall;
  Wall new;
end Inheritance;
// run: run
// final: shared = 9
// final: old.thickness = 1
// final: new.thickness = 2
