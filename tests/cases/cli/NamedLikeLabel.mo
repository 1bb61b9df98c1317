model NamedLikeLabel "A program may be built again though a String has its name; a table of that name is kept"
  parameter String label = "axis";
  Real x = time;
end NamedLikeLabel;
// shell: simcc build "$CASE" -o axis && simcc build "$CASE" -o axis && ./axis
// final: x = 1
// shell: rm axis && echo 1 > axis && simcc build "$CASE" -o axis
// status: 2
// expect: would overwrite
