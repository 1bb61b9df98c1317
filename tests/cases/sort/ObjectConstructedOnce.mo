model ObjectConstructedOnce "MLS 12.9.7, for objects that are not parameters"
  class Counter
    extends ExternalObject;
    function constructor
      input Real seed;
      output Counter counter;
      external "C" counter = counter_new(seed) annotation(Include = "static double total;
        void *counter_new(double seed) { total += seed; return &total; }");
    end constructor;
    function destructor
      input Counter counter;
      external "C" counter_free(counter) annotation(Include = "void counter_free(void *counter) { (void)counter; }");
    end destructor;
  end Counter;
  impure function total
    input Counter counter;
    output Real sum;
    external "C" sum = counter_total(counter) annotation(Include = "double counter_total(void *counter) { return *(double *)counter; }");
  end total;
  Real x(start = 10, fixed = true);
  Counter first = Counter(1), second = Counter(x);
  discrete Real seen(start = 0, fixed = true);
equation
  der(x) = 1;
  when sample(0.25, 0.25) then
    seen = (total(first) + total(second))/2;
  end when;
end ObjectConstructedOnce;
// run: run
// final: seen = 11
