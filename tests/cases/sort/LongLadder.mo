model LongLadder "Torn at one end only, its errors would grow by 2.6 per rung"
  parameter Integer n = 200;
  parameter Real golden = (1 + sqrt(5))/2;
  Real v[n + 1], i[n + 1];
equation
  v[1] = 1 + time;
  for k in 1:n loop
    v[k] - v[k + 1] = i[k];
    i[k] - i[k + 1] = v[k + 1];
  end for;
  i[n + 1] = 0;
end LongLadder;
// run: run --vars 'i[1],v[11]'
// always: i[1] = (1 + time)*2/(1 + sqrt(5)) within 1e-9
// always: v[11] = (1 + time)*((3 - sqrt(5))/2)^10 within 1e-9
