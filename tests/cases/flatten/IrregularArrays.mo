model IrregularArrays "MLS 4.4.5 and 10.1: elements of one array may differ in size and in what is present"
  connector Out = output Real;
  model Chain
    parameter Integer n;
    parameter Boolean shows = false;
    Real x[n];
    Real last = x[end];
    Out shown if shows;
  protected
    Out total = sum(x);
  equation
    for i in 1:n loop
      x[i] = if i == 1 then 1 else 2*x[i - 1];
    end for;
    connect(total, shown);
  end Chain;
  Chain chains[3](n = {1, 3, 2}, shows = {false, true, false});
  Chain none[0](each n = 2);
  Real lasts = sum(chains.last) + sum(none.last);
  Real second = chains[2].x[2];
end IrregularArrays;
// run: run
// final: lasts = 7
// final: second = 2
// final: chains[2].shown = 7
// absent: chains[1].shown
