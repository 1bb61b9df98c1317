model Columns "Which variables a result has, and how they are written"
  model Part
    parameter Real k = 2;
    Real x(start = 1, fixed = true);
    Real opposite = -x;
  equation
    der(x) = -k*x;
  end Part;
  type Level = enumeration(low, high);
  Part part[2];
  Boolean late = time > 0.25;
  Level level = if late then Level.high else Level.low;
protected
  Real hidden = 2*time;
end Columns;
// run: run --interval 0.5
// expect: time,part[1].x,part[2].x,part[1].opposite,part[2].opposite,late,level,der(part[1].x),der(part[2].x)
// expect: 0,1,1,-1,-1,0,1,-2,-2
// rows: 5
// before 0.25: level = 1
// at 0.25: level = 2
// run: run --vars 'hidden,*.k,part[2],time,hidden'
// expect: time,hidden,part[1].k,part[2].k,part[2].x,part[2].opposite
// run: run --vars 'der(part[1].x)'
// always: der(part[1].x) = -2*exp(-2*time)
// run: run --vars 'z*'
// status: 2
// run: run --vars lat
// status: 2
// expect: did you mean 'late'?
