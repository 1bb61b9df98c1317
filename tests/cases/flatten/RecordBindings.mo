model RecordBindings "MLS 7.2.3 and 12.6: a record's value reaches its fields"
  record Data
    parameter Integer n = 2;
    parameter Real x[n] = fill(1, n);
    parameter Real total = sum(x);
  end Data;
  record Point
    Real x, y;
  end Point;
  record Swapped
    Real y, x;
  end Swapped;
  function polar
    input Real r, angle;
    output Point p(x = r*cos(angle));
  algorithm
    p.y := r*sin(angle);
  end polar;
  model User
    parameter Data data(total = -1);
    Real z[data.n] = data.x;
    Real t = data.total;
  end User;
  User a(data = Data(n = 3)), b(data = a.data), c;
  Point p = polar(2, time), many[2] = {Point(1, 2), p};
  Swapped s = p;
end RecordBindings;
// run: run
// final: a.t = 3
// final: b.z[3] = 1
// final: c.t = -1
// always: s.x = 2*cos(time)
// always: many[2].y = 2*sin(time)
