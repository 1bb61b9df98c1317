/* Translating an XMILE file: its run settings, then the stages of translation.h in order. */
#include "compiler/xmile/xmile.h"

#include "compiler/flat/flat.h"
#include "compiler/xmile/translation.h"

#include <math.h>
#include <strings.h>

static double read_setting(const Context *context, const XmlElement *specs, const char *tag, double fallback) {
    const XmlElement *element = xml_child(specs, tag);
    const Node *node =
        element ? node_parse(context->translation->compilation, context->translation->arena, element, tag) : NULL;
    double number = node ? constant_value(node, false) : element ? NAN : fallback;
    if (xml_is_true(xml_attribute(element, "reciprocal"))) number = 1 / number;
    if (!isfinite(number) && (node || !element))
        report_error(context->translation->compilation, (element ? element : specs)->span, "xmile",
                     "the run needs a number for <%s>", tag);
    return number;
}

/* The attribute lists methods by preference. Section 3.4.1 lets RK4 stand in for RK2. */
static void read_method(Translation *translation, const XmlElement *specs) {
    static const char *const methods[][2] = {{"euler", "euler"}, {"rk4", "rk4"},           {"runge-kutta_4", "rk4"},
                                             {"rk2", "rk4"},     {"runge-kutta_2", "rk4"}, {"rk45", NULL},
                                             {"gear", NULL}};
    const char *listed = xml_attribute(specs, "method");
    translation->method = "euler";
    if (!listed || !*listed) return;
    for (const char *at = listed; *at; at += *at == ',') {
        size_t size = strcspn(at, ",");
        FOR_EACH (i, COUNT_OF(methods)) {
            if (strcmp(canonical_name(translation->compilation, at, size), methods[i][0]) != 0) continue;
            translation->is_stepped &= methods[i][1] != NULL;
            translation->method = methods[i][1];
            if (translation->is_stepped && strchr(methods[i][0], '2'))
                report_note(translation->compilation, specs->span, "xmile-method", "RK4 is used for RK2");
            return;
        }
        at += size;
    }
    report_unsupported(translation->compilation, specs->span, "the integration method %s", listed);
}

/* Vensim rounds towards zero, and its exporter writes RK4 for models that it runs with Euler's method. */
static void follow_vendor(Translation *translation, const XmlElement *specs) {
    const XmlElement *header = xml_child(translation->file, "header");
    translation->truncates = strstr(xml_child_text(header, "vendor"), "Ventana");
    if (strcmp(xml_child_text(header, "product"), "Vensim") != 0 || !translation->is_stepped ||
        strcmp(translation->method, "rk4") != 0)
        return;
    translation->method = "euler";
    report_note(translation->compilation, specs->span, "xmile-method",
                "Vensim writes RK4 here even for models that it runs with Euler's method, so that is the default; "
                "--solver rk4 overrides it");
}

static void read_specs(Translation *translation, const XmlElement *root) {
    const XmlElement *specs = xml_child(xml_child(root, "sim_specs") ? root : translation->file, "sim_specs");
    if (!specs) {
        report_error(translation->compilation, translation->file->span, "xmile",
                     "the file has no <sim_specs> with the times of the run");
        return;
    }
    Context context = {.translation = translation};
    double *settings = translation->settings;
    settings[SETTING_START] = read_setting(&context, specs, "start", 0);
    settings[SETTING_STOP] = read_setting(&context, specs, "stop", NAN);
    settings[SETTING_STEP] = read_setting(&context, specs, "dt", 1);
    if (settings[SETTING_STEP] <= 0 || settings[SETTING_STOP] < settings[SETTING_START])
        report_error(translation->compilation, specs->span, "xmile",
                     "the run needs a positive <dt>, and a <stop> that is not before its <start>");
    double saved = xml_number(specs, "isee:save_interval", 0);
    if (!isfinite(saved))
        report_error(translation->compilation, specs->span, "xmile", "the run needs a number for isee:save_interval");
    translation->interval = fmax(settings[SETTING_STEP], saved);
    read_method(translation, specs);
    follow_vendor(translation, specs);
    declare_units(translation, xml_attribute(specs, "time_units"));
}

/* The root is the model without a name, else the first. */
static const XmlElement *index_file(Translation *translation) {
    const XmlElement *file = translation->file, *root = NULL;
    FOR_EACH_CHILD (model, file, "model") {
        const char *name = xml_attribute(model, "name");
        if (name && *name) map_put(translation->arena, &translation->models, name_key(translation, name), model);
        if (!root && !(name && *name)) root = model;
    }
    FOR_EACH_CHILD (macro, file, "macro")
        if (xml_attribute(macro, "name"))
            map_put(translation->arena, &translation->macros, name_key(translation, xml_attribute(macro, "name")),
                    macro);
    FOR_EACH_CHILD (import, xml_child(file, "data"), "import")
        if (!xml_attribute(import, "enabled") || xml_is_true(xml_attribute(import, "enabled")))
            report_unsupported(translation->compilation, import->span, "importing data named in an XMILE file");
    FOR_EACH_CHILD (include, xml_child(xml_child(file, "header"), "includes"), "include")
        report_unsupported(translation->compilation, include->span, "including another XMILE file");
    return root ? root : xml_child(file, "model");
}

static Name name_after_file(Compilation *compilation, const char *path) {
    const char *name = basename(path), *extension = strrchr(name, '.');
    size_t size = extension && extension > name ? (size_t)(extension - name) : strlen(name);
    const char *stem = arena_string(compilation->arena, name, size);
    static const char *const taken[] = {"AssertionLevel", "Clock", "ExternalObject", "Simcc", "StateSelect"};
    FOR_EACH (i, COUNT_OF(taken))
        if (strcmp(stem, taken[i]) == 0) return name_of(compilation, arena_printf(compilation->arena, "'%s'", stem));
    Text quoted = {.arena = compilation->arena};
    flat_print_identifier(&quoted, stem);
    return name_of(compilation, text_string(&quoted));
}

static bool has_failed(const Translation *translation) {
    return translation->compilation->error_count > 0;
}

static const AstFile *translate_file(Translation *translation, const Source *source) {
    const XmlElement *root = index_file(translation);
    if (strcmp(translation->file->tag, "xmile") != 0 || !root) {
        report_usage(translation->compilation, translation->file->span, "xml",
                     "this is not an XMILE file: it has no <xmile> with a <model>");
        return NULL;
    }
    read_specs(translation, root);
    declare_axes(translation);
    Module *top = declare_module(translation, root, NULL, "", root->span);
    if (has_failed(translation)) return NULL;
    FOR_EACH (i, translation->modules.count) resolve_connections(translation, translation->modules.items[i]);
    if (has_failed(translation)) return NULL;
    FOR_EACH (i, translation->modules.count) resolve_module(translation, translation->modules.items[i]);
    if (has_failed(translation)) return NULL;
    FORMULA((&(Context){.translation = translation, .module = top}), root->span, "STARTTIME",
            NULL); /* time at the start */
    claim_names(translation);
    if (has_failed(translation)) return NULL;
    settle_time_unit(translation);
    const AstFile *file =
        xmile_write_tree(translation, name_after_file(translation->compilation, source->path), root->span);
    return has_failed(translation) ? NULL : file;
}

static const AstFile *translate(Compilation *compilation, const Source *source, bool is_stepped) {
    Translation translation = {compilation, arena_scratch(compilation->arena), .is_stepped = is_stepped};
    translation.file = xml_read(compilation, translation.arena, source);
    const AstFile *file = translation.file ? translate_file(&translation, source) : NULL;
    arena_release(translation.arena);
    return file;
}

const AstFile *xmile_translate_stepped(Compilation *compilation, const Source *source) {
    return translate(compilation, source, true);
}

const AstFile *xmile_translate_continuous(Compilation *compilation, const Source *source) {
    return translate(compilation, source, false);
}
