model SubClocks "MLS 16.5.2 and 16.7.5: factors given and inferred"
  Integer n(start = 0), slow, fast(start = 0), inferred, back(start = -1), shifted;
equation
  when Clock(1, 10) then
    n = previous(n) + 1;
  end when;
  slow = subSample(n, 3);
  fast = previous(fast) + superSample(n, 2);
  when Clock(1, 2) then
    inferred = subSample(n);
  end when;
  shifted = shiftSample(n, 2);
  back = backSample(shifted, 1);
end SubClocks;
// run: run --interval 0.01
// at 0.17: fast = 6
// at 0.17: back = 0
// at 0.27: back = 3
// at 0.57: n = 6
// at 0.57: slow = 4
// at 0.97: slow = 10
// at 0.97: inferred = 6
