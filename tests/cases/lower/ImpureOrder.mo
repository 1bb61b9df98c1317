model ImpureOrder "Impure calls in a when keep their order, also where a result is overwritten"
  impure function say
    input String word;
    output Integer count;
  external "C" count = say(word) annotation(Include = "#include <ModelicaUtilities.h>
    int say(const char *word) { static int count; ModelicaFormatMessage(\"%s is call %d\\n\", word, ++count); return count; }");
  end say;
  Integer a(start = 0, fixed = true), b(start = 0, fixed = true);
algorithm
  when time > 0.5 then
    b := say("one");
    a := say("two");
    a := say("three");
  end when;
end ImpureOrder;
// run: run
// unverified: checking would repeat the calls
// expect: two is call 2
// final: b = 1
// final: a = 3
