model LatePulse "Nothing foretells the pulse"
  Real x(start = 0, fixed = true);
equation
  der(x) = exp(-((time - 73.3)/0.2)^2);
end LatePulse;
// run: run --stop 100
// final: x = 0.2*sqrt(pi)
// run: run --stop 100 --solver cvode
// final: x = 0.2*sqrt(pi)
