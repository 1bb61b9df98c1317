model ObjectCallsInOrder "MLS 12.3: an external function that is not declared pure may change its object"
  class Cell
    extends ExternalObject;
    function constructor
      output Cell cell;
    external "C" cell = open_cell() annotation(Include = "
#include <stdlib.h>
static void *open_cell(void) { return calloc(1, sizeof(double)); }");
    end constructor;
    function destructor
      input Cell cell;
    external "C" free(cell) annotation(Include = "#include <stdlib.h>");
    end destructor;
  end Cell;
  function exchange
    input Cell cell;
    input Real x;
    output Real old;
  external "C" annotation(Include = "
static double exchange(void *cell, double x) { double old = *(double *)cell; *(double *)cell = x; return old; }");
  end exchange;
  function echo
    input Cell cell;
    input Real x;
    output Real y;
  algorithm
    y := exchange(cell, x);
    y := exchange(cell, 0);
  end echo;
  function put
    input Cell cell;
    input Real x;
  external "C" annotation(Include = "static void put(void *cell, double x) { *(double *)cell = x; }");
  end put;
  impure function draw
    output Integer n;
  external "C" annotation(Include = "static int draw(void) { static int count; return ++count; }");
  end draw;
  Cell cells[7] = {Cell(), Cell(), Cell(), Cell(), Cell(), Cell(), Cell()};
  Real switched, around;
  Integer second(start = 0, fixed = true), earlier(start = 0, fixed = true);
  Real twice, looped, late, inside = echo(cells[4], time), seen = first;
  discrete Real before(start = 0, fixed = true), jumped(start = 0, fixed = true);
  parameter Real first(fixed = false);
initial algorithm
  first := exchange(cells[5], 7);
  first := exchange(cells[5], 7);
algorithm
  twice := exchange(cells[1], time);
  twice := exchange(cells[1], 1);
  assert(abs(twice - time) < 1e-12, "out of order");
  twice := twice + exchange(cells[1], 1);
  late := if time < 0.5 then 0 else 1;
algorithm
  for i in 1:3 loop
    looped := exchange(cells[2], i*time);
  end for;
algorithm
  when sample(0.2, 0.2) then
    before := pre(before) + exchange(cells[3], 1);
  end when;
algorithm
  switched := 0;
  put(cells[6], time);
  if exchange(cells[6], 2) > 0.3 then
    put(cells[6], 5);
  end if;
  switched := exchange(cells[6], 0);
algorithm
  put(cells[7], 1);
  when time >= 0.7 then
    put(cells[7], 4);
  end when;
  around := exchange(cells[7], 0);
  when around > 3 then
    jumped := time;
  end when;
algorithm
  when sample(0.2, 0.2) and late > -1 then
    earlier := draw();
  end when;
  when sample(0.2, 0.2) then
    second := draw();
  end when;
end ObjectCallsInOrder;
// run: run --stop 0.9
// always: twice = time + 1
// always: looped = 2*time
// always: inside = time
// before 0.5: late = 0
// at 0.5: late = 1
// final: before = 3
// always: seen = 7
// from 0 to 0.29: switched = 2
// from 0.31 to 0.9: switched = 5
// final: around = 1
// final: jumped = 0.7
// final: earlier = 7
// final: second = 8
