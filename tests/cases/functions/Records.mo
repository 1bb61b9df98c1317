model Records "MLS 12.4 and 12.6: a record is copied, also where the size of a field is open"
  record Point
    Real x, y;
    String label = "p";
  end Point;
  record Series
    Real values[:];
    Integer tag;
  end Series;
  function centre
    input Point points[:];
    output Point middle(x = sum(points.x)/size(points, 1), y = 0);
  protected
    Point moved[size(points, 1)] = points;
  algorithm
    moved.y := 2*points.y;
    moved[1].y := moved[1].y + 1;
    middle.y := sum(moved.y);
  end centre;
  function changed
    input Series series;
    output Real y;
  protected
    Series a = series, b = series;
  algorithm
    a.values[1] := 100;
    b := a;
    b.values[2] := 1000;
    a.values[3] := a.values[3] + a.tag;
    y := sum(series.values) + sum(a.values) + sum(b.values);
  end changed;
  Point middle = centre({Point(time, 1), Point(2, time)});
  Real y = changed(Series({1, 2, time}, 5));
end Records;
// run: run --vars middle.x,middle.y,y
// always: middle.x = time/2 + 1 within 1e-12
// always: middle.y = 3 + 2*time within 1e-12
// always: y = 1210 + 3*time within 1e-9
