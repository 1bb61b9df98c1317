/* modelDescription.xml, by FMI 2.0 section 2.2 and FMI 3.0 section 2.4. */
#include "compiler/fmu/description.h"
#include "compiler/base/embedded.h"
#include "runtime/fmi/component.h"
#include "runtime/io/escape.h"
#include "runtime/io/names.h"
#include "runtime/io/number.h"
#include "runtime/program/setup.h"
#include "runtime/units/unit.h"

#include <math.h>
#include <regex.h>
#include <string.h>

typedef struct {
    Arena *arena;
    FILE *stream;
    SimInstance *s;
    const SimModel *model;
    const FmuFacts *facts;
    FmuVariables variables;
    KeyTable enumerations, displays; /* the latter as "unit\ndisplay unit" */
} Description;

PRINTF_LIKE(2, 3) static void put(FILE *stream, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vfprintf(stream, format, arguments);
    va_end(arguments);
}

static void put_text(FILE *stream, const char *attribute, const char *text) {
    put(stream, " %s=\"", attribute);
    sim_write_markup_text(stream, text);
    put(stream, "\"");
}

static void put_optional(FILE *stream, const char *attribute, const char *text) {
    if (*text) put_text(stream, attribute, text);
}

static void put_number(FILE *stream, const char *attribute, double number) {
    if (isfinite(number)) put(stream, " %s=\"%s\"", attribute, sim_number_text(number).text);
}

static bool is_new(Arena *arena, KeyTable *table, const char *text) {
    int32_t count = table->keys.count;
    return key_intern(arena, table, text, strlen(text)) == count;
}

/* A part of the grammar of FMI 2.0 section 2.2.9; quoted names and named subscripts make the whole list flat. */
static bool has_structured_names(const Description *d) {
    regex_t pattern;
    if (regcomp(&pattern, "^(der\\()?([A-Za-z_][A-Za-z0-9_]*(\\[[0-9,]+])?\\.?)+((,[0-9]+)?\\))?$",
                REG_EXTENDED | REG_NOSUB) != 0)
        return false;
    bool all_fit = true;
    FOR_EACH (i, d->variables.all.count)
        all_fit = all_fit && regexec(&pattern, d->variables.all.items[i].name, 0, NULL, 0) == 0;
    regfree(&pattern);
    return all_fit;
}

static void put_interface(const Description *d, const char *element, const char *capabilities) {
    bool is_2 = d->facts->version == 2, can_save = true;
    FOR_EACH (i, d->model->declarations.count) can_save &= d->model->declarations.rows[i].type != SIM_OBJECT;
    put(d->stream, "  <%s modelIdentifier=\"%s\" %s", element, d->facts->identifier, capabilities);
    if (can_save)
        put(d->stream, " canGetAndSetFMU%s=\"true\" canSerializeFMU%s=\"true\"", is_2 ? "state" : "State",
            is_2 ? "state" : "State");
    if (!is_2) {
        put(d->stream, " providesDirectionalDerivatives=\"true\"/>\n");
        return;
    }
    put(d->stream,
        " providesDirectionalDerivative=\"true\" canNotUseMemoryManagementFunctions=\"true\">\n    <SourceFiles>\n");
    FOR_EACH (i, d->facts->sources.count) {
        put(d->stream, "      <File");
        put_text(d->stream, "name", d->facts->sources.items[i]);
        put(d->stream, "/>\n");
    }
    put(d->stream, "    </SourceFiles>\n  </%s>\n", element);
}

static void put_base_unit(FILE *stream, const char *name) {
    static const char *const BASES[] = {"kg", "m", "s", "A", "K", "mol", "cd"};
    SimUnit unit;
    if (!sim_unit_parse_freely(name, &unit) || unit.named_count > 0 || unit.angle != floor(unit.angle)) return;
    FOR_EACH (i, SIM_BASE_COUNT)
        if (unit.exponents[i] != floor(unit.exponents[i])) return;
    put(stream, "<BaseUnit");
    FOR_EACH (i, SIM_BASE_COUNT)
        if (unit.exponents[i] != 0) put_number(stream, BASES[i], unit.exponents[i]);
    if (unit.angle != 0) put_number(stream, "rad", unit.angle);
    if (unit.scale != 1) put_number(stream, "factor", unit.scale);
    if (unit.offset != 0) put_number(stream, "offset", unit.offset);
    put(stream, "/>");
}

static const char *display_unit(const Description *d, const FmuVariable *variable) {
    return variable->declaration ? sim_text(d->model, variable->declaration->display_unit) : "";
}

static const char *display_key(const Description *d, const FmuVariable *variable) {
    return arena_printf(d->arena, "%s\n%s", variable->unit, display_unit(d, variable));
}

static bool is_real(const FmuVariable *variable) {
    return !variable->declaration || variable->declaration->type == SIM_REAL;
}

static void put_display_units(Description *d, const char *unit, int32_t first) {
    for (int32_t i = first; i < d->variables.all.count; i++) {
        const FmuVariable *variable = &d->variables.all.items[i];
        const char *display = display_unit(d, variable);
        SimConversion conversion;
        SimUnitText problem;
        if (!*display || strcmp(variable->unit, unit) != 0 || strcmp(display, unit) == 0 ||
            !sim_unit_conversion(unit, display, false, &conversion, &problem) ||
            !is_new(d->arena, &d->displays, display_key(d, variable)))
            continue;
        put(d->stream, "<DisplayUnit");
        put_text(d->stream, "name", display);
        put_number(d->stream, "factor", conversion.multiplier / conversion.divisor);
        put_number(d->stream, "offset", conversion.offset);
        put(d->stream, "/>");
    }
}

static void put_units(Description *d) {
    KeyTable units = {0};
    put(d->stream, "  <UnitDefinitions>\n");
    FOR_EACH (i, d->variables.all.count) {
        const char *unit = d->variables.all.items[i].unit;
        if (!*unit || !is_new(d->arena, &units, unit)) continue;
        put(d->stream, "    <Unit");
        put_text(d->stream, "name", unit);
        put(d->stream, ">");
        put_base_unit(d->stream, unit);
        put_display_units(d, unit, i);
        put(d->stream, "</Unit>\n");
    }
    put(d->stream, "  </UnitDefinitions>\n");
}

static const char *literal_of(const Description *d, const SimDeclaration *declaration, int32_t index) {
    return sim_text(d->model, d->model->labels.rows[declaration->literals.first + index]);
}

/* Without the name of its enumeration. Either may be quoted, and hold a dot. */
static const char *bare_literal(const char *literal) {
    for (const char *at = literal; *at; at = sim_skip_token(at))
        if (*at == '.') literal = at + 1;
    return literal;
}

/* Two enumerations may share a name, so each is numbered by its literals. */
static const char *enumeration_name(Description *d, const SimDeclaration *declaration) {
    Text key = {.arena = d->arena};
    FOR_EACH (i, declaration->literals.count) text_printf(&key, "%s\n", literal_of(d, declaration, i));
    int32_t number = key_intern(d->arena, &d->enumerations, text_string(&key), (size_t)key.bytes.count);
    const char *first = literal_of(d, declaration, 0), *bare = bare_literal(first);
    return arena_printf(d->arena, "%.*s #%d", bare > first ? (int)(bare - first) - 1 : 0, first, number + 1);
}

static void put_types(Description *d) {
    bool is_2 = d->facts->version == 2;
    FOR_EACH (i, d->variables.all.count) {
        const SimDeclaration *declaration = d->variables.all.items[i].declaration;
        int32_t count = d->enumerations.keys.count;
        const char *name =
            declaration && declaration->type == SIM_ENUMERATION ? enumeration_name(d, declaration) : NULL;
        if (!name || d->enumerations.keys.count == count) continue;
        put(d->stream, "%s    <%s", count == 0 ? "  <TypeDefinitions>\n" : "", is_2 ? "SimpleType" : "EnumerationType");
        put_text(d->stream, "name", name);
        put(d->stream, is_2 ? "><Enumeration>" : ">");
        FOR_EACH (k, declaration->literals.count) {
            put(d->stream, "<Item");
            put_text(d->stream, "name", bare_literal(literal_of(d, declaration, k)));
            put(d->stream, " value=\"%d\"/>", k + 1);
        }
        put(d->stream, is_2 ? "</Enumeration></SimpleType>\n" : "</EnumerationType>\n");
    }
    if (d->enumerations.keys.count > 0) put(d->stream, "  </TypeDefinitions>\n");
}

/* FMI 2 refers to a variable by its position from 1, and FMI 3 by its value reference. */
static long long reference_to(const Description *d, int32_t variable) {
    return d->facts->version == 2 ? variable + 1 : d->variables.all.items[variable].number;
}

static void put_value(const Description *d, const char *attribute, SimType type, SimReference reference) {
    double value = sim_read(sim_values(d->s), reference);
    if (type == SIM_REAL) put_number(d->stream, attribute, value);
    if (type == SIM_BOOLEAN) put_text(d->stream, attribute, value != 0 ? "true" : "false");
    if (type == SIM_STRING) put_text(d->stream, attribute, sim_string_text(d->s, value));
    if ((type == SIM_INTEGER || type == SIM_ENUMERATION) && fabs(value) <= INT32_MAX)
        put(d->stream, " %s=\"%.0f\"", attribute, value + 0.0);
}

static void put_type_attributes(Description *d, const FmuVariable *variable, SimType type) {
    static const char *const BOUNDS[] = {"min", "max", "nominal"};
    if (type == SIM_ENUMERATION) put_text(d->stream, "declaredType", enumeration_name(d, variable->declaration));
    if (is_real(variable)) {
        const char *key = display_key(d, variable);
        put_optional(d->stream, "unit", variable->unit);
        if (key_find(&d->displays, key, strlen(key)) >= 0)
            put_text(d->stream, "displayUnit", display_unit(d, variable));
        if (variable->declaration && variable->declaration->flags & SIM_IS_DIFFERENCE)
            put_text(d->stream, "relativeQuantity", "true");
    }
    SimReference bound;
    FOR_EACH (i, !variable->declaration ? 0
                 : type == SIM_REAL     ? SIM_ATTRIBUTE_COUNT
                 : type == SIM_INTEGER  ? SIM_NOMINAL
                                        : 0)
        if (sim_attribute_of(d->model, variable->element, (SimAttributeKind)i, &bound))
            put_value(d, BOUNDS[i], type, bound);
    if (variable->rate_of >= 0) put(d->stream, " derivative=\"%lld\"", reference_to(d, variable->rate_of));
    if (variable->is_state && d->model->reinits.count + d->model->state_sets.count > 0)
        put_text(d->stream, "reinit", "true");
}

static void put_variable(Description *d, const FmuVariable *variable) {
    static const char *const TYPES[][2] = {{"Real", "Float64"},
                                           {"Integer", "Int32"},
                                           {"Boolean", "Boolean"},
                                           {"String", "String"},
                                           {"Enumeration", "Enumeration"}};
    static const char *const CAUSALITIES[] = {"local", "parameter", "calculatedParameter",
                                              "input", "output",    "independent"};
    static const char *const VARIABILITIES[] = {"constant", "fixed", "discrete", "continuous"};
    bool is_2 = d->facts->version == 2;
    SimType type = variable->declaration ? (SimType)variable->declaration->type : SIM_REAL;
    put(d->stream, "    <%s", is_2 ? "ScalarVariable" : TYPES[type][1]);
    put_text(d->stream, "name", variable->name);
    put(d->stream, " valueReference=\"%lld\" causality=\"%s\" variability=\"%s\"", (long long)variable->number,
        CAUSALITIES[variable->causality], VARIABILITIES[variable->variability]);
    if (variable->has_start && variable->causality != ROLE_INPUT) put_text(d->stream, "initial", "exact");
    if (variable->declaration)
        put_optional(d->stream, "description", sim_text(d->model, variable->declaration->description));
    if (is_2) put(d->stream, "><%s", TYPES[type][0]);
    put_type_attributes(d, variable, type);
    bool is_nested = variable->has_start && !is_2 && type == SIM_STRING;
    if (is_nested) put(d->stream, "><Start");
    if (variable->has_start) put_value(d, is_nested ? "value" : "start", type, variable->value);
    put(d->stream, "/>%s\n", is_2 ? "</ScalarVariable>" : is_nested ? "</String>" : "");
}

static bool is_initial_unknown(const FmuVariable *variable) {
    return !variable->has_start &&
           (variable->causality == ROLE_OUTPUT || variable->causality == ROLE_CALCULATED_PARAMETER ||
            variable->is_state || variable->rate_of >= 0);
}

static void put_unknowns(Description *d, const char *list_name, const char *item_name, IntVector unknowns,
                         bool with_dependencies) {
    bool is_2 = d->facts->version == 2;
    if (is_2 && unknowns.count > 0) put(d->stream, "    <%s>\n", list_name);
    FOR_EACH (i, unknowns.count) {
        put(d->stream, is_2 ? "      <%s index=\"%lld\"" : "    <%s valueReference=\"%lld\"",
            is_2 ? "Unknown" : item_name, reference_to(d, unknowns.items[i]));
        Arena *scratch = arena_scratch(d->arena);
        IntVector knowns = {0};
        if (with_dependencies && fmu_dependencies(scratch, d->model, &d->variables, unknowns.items[i], &knowns)) {
            put(d->stream, " dependencies=\"");
            FOR_EACH (k, knowns.count) put(d->stream, "%s%lld", k ? " " : "", reference_to(d, knowns.items[k]));
            put(d->stream, "\"");
        }
        arena_release(scratch);
        put(d->stream, "/>\n");
    }
    if (is_2 && unknowns.count > 0) put(d->stream, "    </%s>\n", list_name);
}

static void put_structure(Description *d) {
    IntVector outputs = {0}, initial = {0}, indicators = {0};
    FOR_EACH (i, d->variables.all.count) {
        const FmuVariable *variable = &d->variables.all.items[i];
        if (variable->causality == ROLE_OUTPUT) PUSH(d->arena, outputs, i);
        if (is_initial_unknown(variable)) PUSH(d->arena, initial, i);
        if (variable->number >= sim_first_indicator_number(d->model)) PUSH(d->arena, indicators, i);
    }
    put(d->stream, "  <ModelStructure>\n");
    put_unknowns(d, "Outputs", "Output", outputs, true);
    put_unknowns(d, "Derivatives", "ContinuousStateDerivative", d->variables.rates, true);
    put_unknowns(d, "InitialUnknowns", "InitialUnknown", initial, false);
    put_unknowns(d, "", "EventIndicator", indicators, false);
    put(d->stream, "  </ModelStructure>\n");
}

static void put_experiment(const Description *d) {
    const SimSettings *settings = sim_settings(d->s);
    put(d->stream, "  <LogCategories><Category name=\"logEvents\"/><Category name=\"logStatusWarning\"/>"
                   "<Category name=\"logStatusDiscard\"/><Category name=\"logStatusError\"/></LogCategories>\n"
                   "  <DefaultExperiment");
    put_number(d->stream, "startTime", settings->start);
    put_number(d->stream, "stopTime", settings->stop);
    put_number(d->stream, "tolerance", settings->tolerance);
    if (settings->interval > 0) put_number(d->stream, "stepSize", settings->interval);
    put(d->stream, "/>\n");
}

static const char XML_DECLARATION[] = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";

void fmu_write_description(Arena *arena, FILE *stream, SimInstance *s, const FmuFacts *facts) {
    const SimModel *model = sim_model(s);
    bool is_2 = facts->version == 2;
    Description d = {arena,          stream,        s, model, facts, fmu_variables(arena, model, facts->version),
                     {{0}, NULL, 0}, {{0}, NULL, 0}};
    put(stream, "%s<fmiModelDescription fmiVersion=\"%d.0\"", XML_DECLARATION, facts->version);
    put_text(stream, "modelName", sim_text(model, model->summary.name));
    put_text(stream, is_2 ? "guid" : "instantiationToken", facts->token);
    put_optional(stream, "description", sim_text(model, model->summary.description));
    put(stream, " generationTool=\"simcc %s\" variableNamingConvention=\"%s\"", simcc_version,
        has_structured_names(&d) ? "structured" : "flat");
    if (is_2) put_number(stream, "numberOfEventIndicators", model->crossings.count);
    put(stream, ">\n");
    if (!sim_is_stepped(model))
        put_interface(&d, "ModelExchange",
                      is_2 ? "completedIntegratorStepNotNeeded=\"false\"" : "needsCompletedIntegratorStep=\"true\"");
    put_interface(&d, "CoSimulation", "canHandleVariableCommunicationStepSize=\"true\"");
    put_units(&d);
    put_types(&d);
    put_experiment(&d);
    put(stream, "  <ModelVariables>\n");
    FOR_EACH (i, d.variables.all.count) put_variable(&d, &d.variables.all.items[i]);
    put(stream, "  </ModelVariables>\n");
    put_structure(&d);
    put(stream, "</fmiModelDescription>\n");
}

static void put_each(FILE *stream, const char *element, CcArguments names) {
    FOR_EACH (i, names.count) {
        put(stream, "      <%s", element);
        put_text(stream, "name", names.items[i]);
        put(stream, "/>\n");
    }
}

/* FMI 2.0.4 takes this file from FMI 3.0, whose schema allows no other version. */
void fmu_write_build_description(FILE *stream, const FmuFacts *facts, const NativeLinkage *linkage) {
    put(stream,
        "%s<fmiBuildDescription fmiVersion=\"3.0\">\n  <BuildConfiguration modelIdentifier=\"%s\">\n"
        "    <SourceFileSet language=\"C11\">\n",
        XML_DECLARATION, facts->identifier);
    put_each(stream, "SourceFile", facts->sources);
    put(stream, "      <PreprocessorDefinition name=\"_GNU_SOURCE\"/>\n");
    FOR_EACH (i, linkage->definitions.count) {
        const char *name = linkage->definitions.items[i] + strlen("-D");
        put(stream, "      <PreprocessorDefinition name=\"%.*s\" value=\"1\"/>\n", (int)strcspn(name, "="), name);
    }
    put(stream, "      <IncludeDirectory name=\".\"/>\n");
    put_each(stream, "IncludeDirectory", linkage->include_folders);
    put(stream, "    </SourceFileSet>\n  </BuildConfiguration>\n</fmiBuildDescription>\n");
}
