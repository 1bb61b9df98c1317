model ExternalC "MLS 12.9.1: each type as C sees it"
  record Mixed
    Integer n;
    Real x;
    Boolean flag;
  end Mixed;
  function hypotenuse
    input Real x, y;
    output Real z;
  external "C" z = hypot(x, y);
  end hypotenuse;
  function rows
    input Integer A[:, :];
    input String name;
    output Real sums[size(A, 1)];
    output Boolean isWide;
    output String greeting;
  external "C" greeting = rows(A, size(A, 1), size(A, 2), name, sums, isWide) annotation(Include = "
#include <stdio.h>
#include <string.h>
static const char *rows(const int *a, size_t m, size_t n, const char *name, double *sums, int *is_wide) {
    char *text = ModelicaAllocateString(strlen(name) + 3);
    for (size_t i = 0; i < m * n; i++) sums[i / n] += a[i];
    *is_wide = n > m ? 7 : 0;
    sprintf(text, \"hi %s\", name);
    return text;
}");
  end rows;
  function doubled
    input Mixed given;
    output Mixed result;
  external "C" doubled(given, result) annotation(Include = "
struct mixed { int n; double x; int flag; };
static void doubled(const struct mixed *given, struct mixed *result) {
    if (given->x > 5) ModelicaFormatError(\"%g is too much\", given->x);
    *result = (struct mixed){2 * given->n, 2 * given->x, !given->flag};
}");
  end doubled;
  parameter Real start = 0;
  Real z = hypotenuse(3*time, 4*time), sums[2], leg(start = 1);
  Boolean isWide;
  String greeting;
  Mixed mixed = doubled(Mixed(4, start + 0.5, false));
equation
  (sums, isWide, greeting) = rows([1, 2, 3; 4, 5, 6], "you");
  hypotenuse(leg, 12) = 13;
  assert(greeting == "hi you", greeting);
end ExternalC;
// run: run
// always: z = 5*time within 1e-12
// always: sums[2] = 15
// always: isWide = 1
// always: mixed.n + mixed.x + mixed.flag = 10
// always: leg = 5 within 1e-6
// run: run --engine cc
// always: mixed.n + mixed.x + mixed.flag + sums[1] = 16
// shell: simcc build "$CASE" -o program && ./program
// always: mixed.n + mixed.x + mixed.flag + sums[1] = 16
// run: run -p start=6
// status: 3
// expect: 6.5 is too much
