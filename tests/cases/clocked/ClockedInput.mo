model ClockedInput "An input of the model that equations tie to a clock is read at the ticks"
  input Real u;
  Real y = 2*u + sample(0, Clock(1, 2));
end ClockedInput;
// shell: printf 'time,u\n0,0\n1,1\n' > ramp.csv && simcc run "$CASE" --input ramp.csv --interval 0.1
// at 0.8: y = 1
