model Picocoulomb "Tiny states beside a large one, without nominal values"
  parameter Real w = 66, charged = 1e-12, delayed = 0;
  Real q(start = 0, fixed = true), i(start = 0, fixed = true), T(start = 300, fixed = true);
  Real scaled = q/charged;
equation
  der(q) = i;
  der(i) = w^2*((if time >= delayed then charged else 0) - q);
  der(T) = -T/100;
end Picocoulomb;
// run: run
// always: scaled = 1 - cos(66*time)
// run: run --solver cvode
// always: scaled = 1 - cos(66*time) within 2e-3
// run: run -p delayed=0.5
// from 0.5 to 1: scaled = 1 - cos(66*(time - 0.5))
