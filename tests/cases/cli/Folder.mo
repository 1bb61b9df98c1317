model Folder "test takes several classes, and plot the table of a sweep"
end Folder;
// shell: simcc test "$ROOT/models/examples/Tank.mo" "$ROOT/models/examples/RC.mo"
// expect: 2 passed, 0 failed
// shell: simcc sweep "$ROOT/models/examples/Tank.mo" --vary Rh=1:3 -o runs.csv && simcc plot runs.csv -o runs.svg && cat runs.svg
// expect: >final(q_out)<
