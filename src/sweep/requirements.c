#include "sweep/requirements.h"

#include "base/number.h"
#include "base/suggest.h"

#include <stdlib.h>
#include <string.h>

const char *comparison_sign(Comparison comparison) {
    /* A sign comes before any that it starts with. */
    static const char *const signs[] = {"<=", ">=", "=", "<", ">"};
    return signs[comparison];
}

bool requirement_met(Requirement requirement, double value) {
    switch (requirement.comparison) {
    case AT_MOST: return value <= requirement.limit;
    case AT_LEAST: return value >= requirement.limit;
    case EXACTLY: return value == requirement.limit;
    case BELOW: return value < requirement.limit;
    case ABOVE: return value > requirement.limit;
    }
    return false;
}

static bool find_measure(const char *name, MeasureKind *measure, Failure *failure) {
    Suggestion suggestion = {.word = name};
    for (*measure = 0; *measure < MEASURE_COUNT; ++*measure) {
        if (same_word(name, measure_name(*measure))) return true;
        suggestion_offer(&suggestion, measure_name(*measure));
    }
    if (suggestion.best)
        return fail(failure, "--require: no measure is called \"%s\"; did you mean \"%s\"?", name,
                    suggestion.best);
    Text names = {0};
    for (MeasureKind kind = 0; kind < MEASURE_COUNT; kind++)
        text_printf(&names, "%s%s", kind ? ", " : "", measure_name(kind));
    fail(failure, "--require: no measure is called \"%s\"; there are %s", name,
         text_string(&names));
    text_free(&names);
    return false;
}

/* Cuts `text` after the measure's name. */
static bool parse_one(char *text, Requirement *requirement, Failure *failure) {
    char *sign = text + strcspn(text, "<>=");
    for (Comparison comparison = AT_MOST; comparison <= ABOVE; comparison++) {
        size_t length = strlen(comparison_sign(comparison));
        if (strncmp(sign, comparison_sign(comparison), length) != 0) continue;
        if (comparison == EXACTLY && sign[length] == '=') length++;
        if (!number_parse_fraction(sign + length, &requirement->limit)) break;
        requirement->comparison = comparison;
        *sign = '\0';
        return find_measure(text, &requirement->measure, failure);
    }
    return fail(failure,
                "--require %s: write a measure, a sign and a number, in quotes: 'drift<0.001'",
                text);
}

bool requirements_parse(Requirements *requirements, const char *text, Failure *failure) {
    char *compact = calloc(strlen(text) + 1, 1);
    if (!compact) return fail_out_of_memory(failure);
    for (char *out = compact; *text; text++)
        if (*text != ' ') *out++ = *text;

    bool valid = true;
    for (char *item = compact, *next; item && valid; item = next) {
        next = strchr(item, ',');
        if (next) *next++ = '\0';
        Requirement requirement = {0};
        valid = parse_one(item, &requirement, failure) &&
                (array_push(requirements, requirement) || fail_out_of_memory(failure));
    }
    free(compact);
    return valid;
}

bool requirements_add_expected(Requirements *requirements, const Expectations *expect) {
    for (MeasureKind kind = 0; kind < MEASURE_COUNT; kind++)
        if (expect->has_limit[kind] &&
            !array_push(requirements, (Requirement){kind, AT_MOST, expect->limit[kind]}))
            return false;
    return true;
}
