/* Names and descriptions stay text in every format that simcc writes. */
#include "tests/unit/test.h"

#include <math.h>

#define MODEL "'an odd $(name).mo' --units=off"

static void write_model(void) {
    write_file("an odd $(name).mo",
               "model 'M*/?\?/' \"*/ <b>&amp; \\\"q\\\" %s `y` </script> ]]> \xC3\xA9\\r\\n\\\\\"\n"
               "  type E = enumeration('a.b', 'c\\\"<');\n"
               "  parameter E e = E.'a.b';\n"
               "  parameter String s = \"=cmd|x; */ %n \\\\\";\n"
               "  String t = s + String(e);\n"
               "  output Real '=1,\"x\"'(start = 1, fixed = true);\n"
               "  function 'f*/' input Real 'int'; output Real 'y\\\\' = 'int'; algorithm\n"
               "    assert('int' > -1, \"%s%n */ \\\\\"); annotation(Inline = false); end 'f*/';\n"
               "  Real z = 'f*/'(time); // ends with \\\n"
               "equation\n"
               "  der('=1,\"x\"') = -'=1,\"x\"' /* rate */; // likewise \\\n"
               "  annotation(experiment(StopTime = 1, Interval = 0.5));\n"
               "end 'M*/?\?/';\n");
}

TEST(c_text_compiles_without_a_warning_and_gives_the_same_rows) {
    write_model();
    CHECK_STATUS(shell(sandbox,
                       "simcc emit " MODEL
                       " -p 's=\"?\?/\\\"\"' -o 'a $b' && cc -std=c11 -Wall -Wextra -Werror -fsyntax-only 'a $b'/*.c"),
                 0);
    Outcome run = shell(sandbox, "simcc run " MODEL);
    CHECK_CONTAINS(run.output, "time,t,\"'=1,\"\"x\"\"'\",z,");
    CHECK_CONTAINS(run.output, "\n0,'=cmd|x; */ %n \\");
    CHECK_TEXT(shell(sandbox, "simcc build " MODEL " -o ./-m && ./-m").output, run.output);
}

TEST(a_result_with_odd_text_can_be_read_back) {
    write_model();
    Outcome outcome = shell(sandbox, "simcc run " MODEL " -o a.csv && simcc run " MODEL
                                     " --init a.csv --vars \"'=1,\\\"x\\\"'\" | sed 1s/.*/time,x/");
    Results results = results_from_csv(sandbox->arena, outcome.output);
    CHECK_NEAR(results_final(&results, "x"), exp(-2), 1e-5);
    write_file("open.csv", "time,z,remark\n0,1,ok\n\n1,2,\"half open\n2,3,ok\n");
    outcome = shell(sandbox, "simcc run " MODEL " --init open.csv");
    CHECK_STATUS(outcome, 2);
    CHECK_CONTAINS(outcome.errors, "open.csv:4:1: error: a quote in this row is never closed");
}

TEST(xml_gives_the_text_back) {
    write_model();
    write_file("read.py", "import sys\nfrom xml.etree.ElementTree import parse\n"
                          "root = [parse(path).getroot() for path in sys.argv[1:]][0]\n"
                          "print(ascii(root.get('description')), *[item.get('name') for item in root.iter('Item')])\n");
    Outcome outcome = shell(sandbox, "simcc build " MODEL
                                     " -o a.fmu && python3 -m zipfile -e a.fmu . && simcc run " MODEL " -o a.svg && "
                                     "simcc show diagram " MODEL " -o b.svg && simcc test " MODEL " -o a.xml >&2 && "
                                     "python3 read.py modelDescription.xml a.svg b.svg a.xml");
    CHECK_TEXT(outcome.output, "'*/ <b>&amp; \"q\" %s `y` </script> ]]> \\xe9\\r\\n\\\\' 'a.b' 'c\"<'\n");
}

TEST(json_is_utf_8_whatever_a_path_is) {
    write_file("caf\xE9.mo", "model M Real x = y; end M;");
    Outcome outcome = shell(sandbox, "simcc check --json caf*.mo");
    CHECK_CONTAINS(outcome.output, "\"file\": \"caf\\ufffd.mo\"");
}

TEST(a_stock_and_a_flow_of_one_name_are_two_nodes) {
    write_file("M.mo", "model M Real x; equation der(x) = -x; end M;");
    Outcome outcome = shell(sandbox, "simcc show diagram M.mo");
    CHECK_CONTAINS(outcome.output, "\"x #2\" -> \"x\" [penwidth=3]");
}
