/* Plots, pages and diagrams. */
#include "runtime/report/envelope.h"
#include "tests/unit/test.h"

#include <expat.h>
#include <math.h>
#include <string.h>

static bool is_well_formed(const char *text) {
    XML_Parser parser = XML_ParserCreate("UTF-8");
    bool is_parsed = text && XML_Parse(parser, text, (int)strlen(text), true) == XML_STATUS_OK;
    XML_ParserFree(parser);
    return is_parsed;
}

TEST(a_million_rows_keep_their_ends_and_peaks) {
    enum { ROWS = 1000003, PEAK_EVERY = 9973 };
    SimPool pool = {.out_of_memory = &sandbox->out_of_memory};
    SimEnvelope envelope = sim_envelope_create(&pool, 2);
    FOR_EACH (i, ROWS) {
        double *row = sim_envelope_add(&envelope);
        row[0] = i;
        row[1] = i % PEAK_EVERY == 5 ? i : sin(i);
    }
    SimPicture picture = {0};
    sim_envelope_finish(&pool, &envelope, &picture);
    SimSamples times = picture.arrays[0], values = picture.arrays[1];
    CU_ASSERT(times.count < ROWS / 4 && times.values[0] == 0 && values.values[times.count - 1] == sin(ROWS - 1));
    int32_t peaks = 0, falls = 0;
    FOR_EACH (i, times.count) {
        peaks += values.values[i] > 1 && fabs(values.values[i] - times.values[i]) < 16;
        falls += i > 0 && times.values[i] <= times.values[i - 1];
    }
    CHECK(peaks == ROWS / PEAK_EVERY + 1 && falls == 0, "%d peaks, and time falls %d times", peaks, falls);
    sim_pool_release(&pool);
}

TEST(names_stay_text_in_pictures_and_tables) {
    write_file("M.mo",
               "model M \"</script><b> & \\\"so\\\"\" Real '<i>,\"x\"' = time \"</script>\"; String s = \"=1+1\";\n"
               "Real T(unit = \"K\", displayUnit = \"degC\") = 300; end M;");
    CHECK_STATUS(shell(sandbox, "simcc run M.mo -o m.svg -o m.html -o m.csv && simcc plot m.csv -o again.svg"), 0);
    const char *svg = read_file(sandbox, "m.svg"), *page = read_file(sandbox, "m.html");
    CU_ASSERT(is_well_formed(svg) && is_well_formed(read_file(sandbox, "again.svg")));
    CHECK_CONTAINS(svg, ">degC<");
    CHECK_CONTAINS(page, "State equations");
    CU_ASSERT(!strstr(page, "<i>") && !strstr(page, "<b>") && !strstr(page, "http"));
    CHECK_CONTAINS(read_file(sandbox, "m.csv"), "time,\"'<i>,\"\"x\"\"'\",s,T\n0,0,'=1+1,300\n");
}

TEST(files_are_drawn_over_each_other_in_one_unit) {
    write_file("measured.csv", "time [min];h [cm]\n0;50\n0,5;\n1;200\n");
    CHECK_STATUS(shell(sandbox, "simcc run $ROOT/models/examples/Tank.mo -o tank.mat && simcc plot tank.mat "
                                "measured.csv --vars h -o p.svg"),
                 0);
    const char *svg = read_file(sandbox, "p.svg");
    CHECK_CONTAINS(svg, "h (measured.csv)");
    CU_ASSERT(strstr(svg, ">60<") && strstr(svg, ">2<") && !strstr(svg, ">200<"));
    CHECK_STATUS(shell(sandbox, "simcc plot tank.mat --vars level -o p.svg"), 2);
}

TEST(a_terminal_gets_a_plot_and_the_final_values) {
    Outcome outcome =
        shell(sandbox, "NO_COLOR=1 script -qec \"simcc run $ROOT/models/examples/Tank.mo\" /dev/null < /dev/null");
    CHECK_STATUS(outcome, 0);
    CHECK_CONTAINS(outcome.output, "time [s]");
    CHECK_CONTAINS(outcome.output, "h      = 1.99628 m");
    CU_ASSERT(!strstr(outcome.output, "\033[3") && !strstr(outcome.output, "time,"));
}

TEST(a_diagram_follows_the_annotations_or_is_a_graph) {
    write_file("D.mo",
               "package D\n"
               "  connector Pin Real v; flow Real i; end Pin;\n"
               "  partial model Base Pin p annotation(Placement(transformation(extent = {{90, -10}, {110, 10}})));\n"
               "    annotation(Icon(graphics = {Text(extent = {{-100, 40}, {100, 80}}, textString = \"%name "
               "<%R>\")})); end Base;\n"
               "  model Part extends Base; parameter Real R = 1; parameter Boolean hot = false; equation p.v = R*p.i;\n"
               "    annotation(Icon(graphics = {Rectangle(extent = {{-100, -50}, {100, 50}}, fillPattern = "
               "FillPattern.Sphere),\n"
               "      Line(visible = hot, points = {{0, 0}, {1, 1}}, color = {255, 0, 0})})); end Part;\n"
               "  model Placed Part a(R = 47) annotation(Placement(transformation(origin = {50, 0}, rotation = 90, "
               "extent = {{-10, -10}, {10, 10}})));\n"
               "    Part b; equation connect(a.p, b.p) annotation(Line(points = {{50, 10}, {0, 10}}, color = {0, 0, "
               "255})); end Placed;\n"
               "  model Loose Part 'a \"1\"', b; equation connect('a \"1\"'.p, b.p); end Loose;\n"
               "end D;\n");
    const char *svg = shell(sandbox, "simcc show diagram D.mo D.Placed").output;
    CU_ASSERT(is_well_formed(svg) && !strstr(svg, "#ff0000"));
    CHECK_CONTAINS(svg, ">a &lt;47&gt;<");
    CHECK_CONTAINS(svg, "M220.0,40.0L220.0,-40.0L180.0,-40.0L180.0,40.0z");
    CHECK_CONTAINS(svg, "M200.0,-40.0L0.0,-40.0");
    CHECK_CONTAINS(shell(sandbox, "simcc show diagram D.mo D.Loose").output,
                   "\"'a \\\"1\\\"'\" -> \"b\" [dir=none, taillabel=\"p\", headlabel=\"p\"]");
    CU_ASSERT(is_well_formed(shell(sandbox, "simcc show diagram D.mo D.Loose -o d.svg && cat d.svg").output));
}
