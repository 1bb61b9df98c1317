model ExternalObjects "MLS 12.9.7: constructed once, destroyed once, and not at all by check"
  class Counter
    extends ExternalObject;
    function constructor
      input Real gain;
      output Counter counter;
    external "C" counter = open_counter(gain) annotation(Include = "
#include <stdlib.h>
static void *open_counter(double gain) {
    double *counter = malloc(sizeof *counter);
    *counter = gain;
    ModelicaFormatMessage(\"opened %g\\n\", gain);
    return counter;
}");
    end constructor;
    function destructor
      input Counter counter;
    external "C" close_counter(counter) annotation(Include = "
#include <stdlib.h>
static void close_counter(void *counter) {
    ModelicaFormatMessage(\"closed %g\\n\", *(double *)counter);
    free(counter);
}");
    end destructor;
  end Counter;
  function scale
    input Counter counter;
    input Real x;
    output Real y;
  external "C" annotation(Include = "static double scale(void *counter, double x) { return *(double *)counter * x; }");
  end scale;
  Counter counter = Counter(3);
  Real y = scale(counter, time);
end ExternalObjects;
// run: run
// always: y = 3*time
// shell: simcc run "$CASE" 2>&1 >/dev/null | tr '\n' ';'; echo end
// expect: opened 3;closed 3;end
// absent: 3;opened
// run: check
// absent: opened
