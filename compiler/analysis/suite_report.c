/* The outcome of a suite: for a person, as JSON, and as JUnit XML. */
#include "compiler/analysis/suite.h"
#include "compiler/report/json.h"
#include "runtime/io/escape.h"

#include <math.h>
#include <string.h>

enum { MOST_LISTED = 8 };

typedef struct {
    const char *title;
    int32_t order;
    VECTOR(const SuiteCase *) members;
} Group;

typedef struct {
    KeyTable titles;
    VECTOR(Group) groups;
} Grouping;

static void add_to_group(Arena *arena, Grouping *grouping, const char *title, const SuiteCase *member) {
    int32_t index = key_intern(arena, &grouping->titles, title, strlen(title));
    if (index == grouping->groups.count) PUSH(arena, grouping->groups, (Group){.title = title, .order = index});
    PUSH(arena, grouping->groups.items[index].members, member);
}

static int largest_first(const void *left_group, const void *right_group) {
    const Group *left = left_group, *right = right_group;
    int32_t difference = right->members.count - left->members.count;
    return difference != 0 ? difference : left->order - right->order;
}

int32_t suite_failed_count(SuiteCases cases) {
    int32_t count = 0;
    FOR_EACH (i, cases.count) count += !cases.items[i].has_passed;
    return count;
}

static void print_failures(Arena *arena, SuiteCases cases, bool lists_all) {
    Grouping failures = {0};
    FOR_EACH (i, cases.count) {
        const Verdict *verdict = &cases.items[i].verdict;
        if (!cases.items[i].has_passed)
            add_to_group(arena, &failures, arena_printf(arena, "%s: %s", verdict->stage, verdict->cause),
                         &cases.items[i]);
    }
    if (failures.groups.count == 0) return;
    qsort(failures.groups.items, (size_t)failures.groups.count, sizeof(Group), largest_first);
    FOR_EACH (k, failures.groups.count) {
        const Group *group = &failures.groups.items[k];
        int32_t listed = lists_all || group->members.count <= MOST_LISTED ? group->members.count : MOST_LISTED;
        printf("%d failed in %s\n", group->members.count, group->title);
        FOR_EACH (i, listed)
            printf("  %s: %s\n", group->members.items[i]->name, group->members.items[i]->verdict.message);
        if (listed < group->members.count)
            printf("  and %d more, which --verbose lists\n", group->members.count - listed);
        putchar('\n');
    }
}

/* The length of the whole parts that all names begin with, the last dot included. */
static size_t common_prefix(SuiteCases cases) {
    const char *first = cases.count > 0 ? cases.items[0].name : "";
    size_t length = strlen(first);
    FOR_EACH (i, cases.count)
        while (length > 0 && (first[length - 1] != '.' || strncmp(first, cases.items[i].name, length) != 0)) length--;
    return length;
}

static void print_packages(Arena *arena, SuiteCases cases) {
    Grouping packages = {0};
    size_t prefix = common_prefix(cases);
    FOR_EACH (i, cases.count) {
        const char *name = cases.items[i].name, *dot = strchr(name + prefix, '.');
        if (dot) add_to_group(arena, &packages, arena_string(arena, name, (size_t)(dot - name)), &cases.items[i]);
    }
    FOR_EACH (k, packages.groups.count > 1 ? packages.groups.count : 0) {
        const Group *group = &packages.groups.items[k];
        int32_t passed = 0;
        FOR_EACH (i, group->members.count) passed += group->members.items[i]->has_passed;
        printf("%5d of %-5d %s\n", passed, group->members.count, group->title);
    }
}

void suite_print(Arena *arena, SuiteCases cases, bool lists_all) {
    int32_t compared = 0, agreeing = 0, failed = suite_failed_count(cases);
    FOR_EACH (i, cases.count) {
        const SuiteCase *item = &cases.items[i];
        compared += item->verdict.is_compared;
        agreeing += item->verdict.is_compared && item->has_passed;
        if (lists_all && item->has_passed)
            printf("passed %s (%.2f s)%s%s\n", item->name, item->seconds,
                   item->should_pass ? "" : ", refused: ", item->verdict.message);
    }
    print_failures(arena, cases, lists_all);
    print_packages(arena, cases);
    if (compared > 0) printf("%d of the %d cases that have a reference agree with it\n", agreeing, compared);
    printf("%d passed, %d failed\n", cases.count - failed, failed);
}

void suite_write_json(Arena *arena, SuiteCases cases, FILE *stream) {
    Json *json = json_create(arena, stream);
    json_open_object(json, NULL);
    json_number(json, "passed", cases.count - suite_failed_count(cases));
    json_number(json, "failed", suite_failed_count(cases));
    json_open_array(json, "cases");
    FOR_EACH (i, cases.count) {
        const SuiteCase *item = &cases.items[i];
        json_open_object(json, NULL);
        json_string(json, "name", item->name);
        json_string(json, "status", item->has_passed ? "passed" : "failed");
        json_string(json, "stage", item->verdict.stage);
        json_number(json, "seconds", round(1e4 * item->seconds) / 1e4);
        json_boolean(json, "should_pass", item->should_pass);
        json_boolean(json, "has_reference", item->verdict.is_compared);
        json_string(json, "cause", item->verdict.cause);
        json_string(json, "message", item->verdict.message);
        json_close_object(json);
    }
    json_close_array(json);
    json_close_object(json);
}

static void write_attribute(FILE *stream, const char *name, const char *value) {
    fprintf(stream, " %s=\"", name);
    sim_write_markup_text(stream, value);
    fputc('"', stream);
}

void suite_write_junit(Arena *arena, SuiteCases cases, FILE *stream) {
    fprintf(stream,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuite name=\"simcc\" tests=\"%d\" failures=\"%d\">\n",
            cases.count, suite_failed_count(cases));
    FOR_EACH (i, cases.count) {
        const SuiteCase *item = &cases.items[i];
        const char *dot = strrchr(item->name, '.');
        fputs("  <testcase", stream);
        write_attribute(stream, "classname", arena_string(arena, item->name, dot ? (size_t)(dot - item->name) : 0));
        write_attribute(stream, "name", dot ? dot + 1 : item->name);
        fprintf(stream, " time=\"%.4f\">", item->seconds);
        if (!item->has_passed) {
            fputs("<failure", stream);
            write_attribute(stream, "type", arena_printf(arena, "%s: %s", item->verdict.stage, item->verdict.cause));
            write_attribute(stream, "message", item->verdict.message);
            fputs("/>", stream);
        }
        fputs("</testcase>\n", stream);
    }
    fputs("</testsuite>\n", stream);
}
