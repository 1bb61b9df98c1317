/* The free text of <units>, such as "Widgets per Month" or "US dollars/(person-year)", as Modelica unit strings. */
#include "compiler/xmile/translation.h"

#include "runtime/units/unit.h"

#include <ctype.h>
#include <strings.h>

enum { MAX_DEFINITION_DEPTH = 8 }; /* units defined by units; ends a circle */

static bool append_unit(Translation *translation, Text *text, const char *written, int32_t depth);

static bool append_word(Translation *translation, Text *text, Name word, const char *spelling, int32_t depth) {
    static const char *const synonyms[][2] = {
        {"dimensionless", "1"}, {"dmnl", "1"}, {"unitless", "1"}, {"fraction", "1"}, {"$", "dollar"}};
    const XmlElement *definition = depth < MAX_DEFINITION_DEPTH ? map_get(&translation->unit_definitions, word) : NULL;
    const char *equation = xml_child_text(definition, "eqn");
    if (*equation && name_key(translation, equation) != word) {
        text_append_char(text, '(');
        bool is_known = append_unit(translation, text, equation, depth + 1);
        text_append_char(text, ')');
        return is_known;
    }
    if (definition) {
        spelling = xml_attribute(definition, "name");
        word = name_key(translation, spelling);
    }
    FOR_EACH (i, COUNT_OF(synonyms))
        if (strcmp(word, synonyms[i][0]) == 0) spelling = synonyms[i][1];
    if (strcmp(word, "time") == 0) spelling = translation->time_unit;
    for (const char *at = spelling; at && *at; at++) text_append_char(text, isspace((unsigned char)*at) ? '_' : *at);
    return spelling;
}

/* Several words in a row are one name, and a hyphen between names multiplies. */
static bool append_unit(Translation *translation, Text *text, const char *written, int32_t depth) {
    for (const char *at = written; *at;) {
        if (strncasecmp(at, "per ", 4) == 0) {
            text_append(text, text->bytes.count ? "/" : "1/");
            at += 4;
        } else if (strchr("*/^()-.", *at) || isdigit((unsigned char)*at) || isspace((unsigned char)*at)) {
            if (!isspace((unsigned char)*at))
                text_append_char(text, *at == '-' && !isdigit((unsigned char)at[1]) ? '*' : *at);
            at++;
        } else {
            size_t size = 0;
            while (at[size] && !strchr("*/^()-.", at[size]) && strncasecmp(at + size, " per ", 5) != 0) size++;
            while (isspace((unsigned char)at[size - 1])) size--;
            const char *spelling = arena_string(translation->arena, at, size);
            if (!append_word(translation, text, name_key(translation, spelling), spelling, depth)) return false;
            at += size;
        }
    }
    return true;
}

static const char *translate_text(Translation *translation, const char *written, SimUnit *unit, bool *is_understood) {
    Text text = {.arena = translation->arena};
    SimUnitText mended;
    *is_understood = true;
    if (!*written || !append_unit(translation, &text, written, 0)) return NULL;
    if (sim_unit_parse(text_string(&text), unit, &mended)) return text_string(&text);
    SimUnitText unused;
    *is_understood = mended.text[0] && sim_unit_parse(mended.text, unit, &unused);
    return *is_understood ? arena_printf(translation->arena, "%s", mended.text) : NULL;
}

const char *translate_unit(Translation *translation, const XmlElement *units) {
    SimUnit unit;
    bool is_understood;
    const char *text = units ? translate_text(translation, units->text, &unit, &is_understood) : NULL;
    /* The checker warns of what is not a unit. */
    return units && !is_understood ? units->text : text;
}

static bool is_time(const SimUnit *unit) {
    return sim_unit_same_dimension(unit, &(SimUnit){.scale = 1, .exponents[SIM_SECOND] = 1});
}

void declare_units(Translation *translation, const char *time_units) {
    FOR_EACH_CHILD (definition, xml_child(translation->file, "model_units"), "unit") {
        const char *name = xml_attribute(definition, "name");
        if (!name || xml_is_true(xml_attribute(definition, "disabled"))) continue;
        map_put(translation->arena, &translation->unit_definitions, name_key(translation, name), definition);
        FOR_EACH_CHILD (alias, definition, "alias")
            map_put(translation->arena, &translation->unit_definitions, name_key(translation, alias->text), definition);
    }
    SimUnit unit;
    bool is_understood;
    if (time_units && translate_text(translation, time_units, &unit, &is_understood) && is_time(&unit))
        translation->time_unit = arena_printf(translation->arena, "%s", sim_unit_name(&unit).text);
    if (translation->time_unit && !sim_unit_parse_freely(translation->time_unit, &unit)) translation->time_unit = NULL;
}

void settle_time_unit(Translation *translation) {
    SimUnit stated, word;
    if (!translation->time_unit || !sim_unit_parse_freely(translation->time_unit, &stated)) return;
    bool mentions_another = false;
    const char *previous = NULL;
    FOR_EACH (i, translation->scalars.count) {
        const char *at = translation->scalars.items[i]->unit;
        if (at == previous) continue;
        previous = at;
        for (size_t size; at && *at; at += size ? size : 1) {
            size = strcspn(at, "./()-0123456789");
            if (size == 0 || !sim_unit_parse_freely(arena_string(translation->arena, at, size), &word) ||
                !is_time(&word))
                continue;
            if (sim_unit_agree(&word, &stated)) return;
            mentions_another = true;
        }
    }
    if (mentions_another) translation->time_unit = NULL;
}
