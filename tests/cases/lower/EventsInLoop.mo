// run: check --pedantic
model EventsInLoop "MLS 11.2.2"
  Integer n = if time > 0.1 then 3 else 2;
  Real c;
algorithm
  c := 0;
  for i in 1:n loop // error: events-in-loop
    c := c + (if time > i/4 then 1 else 0);
  end for;
end EventsInLoop;
