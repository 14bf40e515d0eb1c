/* What the fuzzers do with an input. The tests replay stored inputs through the same code. Each
 * gives whether the input was accepted, and aborts if it was refused with no message. */
#ifndef TESTS_SCENARIO_EXERCISE_H
#define TESTS_SCENARIO_EXERCISE_H

#include "base/number.h"
#include "scenario/import.h"
#include "scenario/json/document.h"

#include <stdlib.h>
#include <string.h>

enum {
    EXERCISE_STEPS = 3,
    EXERCISE_BODIES = 200,
    EXERCISE_ITERATIONS = 16,
    EXERCISE_OVERRIDES = 4
};

static inline void exercise_warning(void *context, const char *message) {
    (void)context;
    if (message[0] == '\0' || strchr(message, '\n')) abort();
}

static inline void exercise_world(const Scenario *scenario) {
    if (scenario->scene.body_count > EXERCISE_BODIES) return;
    scenario_warnings(scenario, exercise_warning, NULL);
    (void)scenario_fingerprint(scenario);
    if (scenario->scene.iterations > EXERCISE_ITERATIONS) return;
    phys2d_world *world = phys2d_world_create(scenario->model, NULL, NULL);
    for (int step = 0; world && step < EXERCISE_STEPS; step++)
        if (!phys2d_step(world, NULL)) break;
    phys2d_world_free(world);
}

/* A million copies are legal, but would take the time of a million other inputs. */
static inline bool is_slow_count(double count) {
    return count > EXERCISE_BODIES && count <= PHYS2D_MAX_BODIES;
}

static inline bool is_slow_text(const char *text) {
    double count;
    return text && number_parse_fraction(text, &count) && is_slow_count(count);
}

static inline bool makes_many_copies(const ScenarioDocument *document, const Override *overrides,
                                     size_t override_count) {
    for (size_t i = 0; i < override_count; i++)
        if (has_ending(overrides[i].path, "count") && is_slow_text(overrides[i].value)) return true;
    const cJSON *bodies = json_member(document->root, "bodies");
    for (const cJSON *body = bodies ? bodies->child : NULL; body; body = body->next) {
        const cJSON *count = json_member(json_member(body, "repeat"), "count");
        if (count && (is_slow_count(count->valuedouble) || is_slow_text(count->valuestring)))
            return true;
    }
    return false;
}

/* A scenario, after any lines of the form "!PATH=VALUE". */
static inline bool exercise_scenario(const char *data, size_t size) {
    Text input = {0};
    text_append(&input, data, size);
    Override overrides[EXERCISE_OVERRIDES];
    size_t count = 0, start = 0;
    while (start < input.length && input.data[start] == '!' && count < EXERCISE_OVERRIDES) {
        char *path = input.data + start + 1, *value = strchr(path, '=');
        char *end = value ? strchr(value, '\n') : NULL;
        if (!end) break;
        *value = *end = '\0';
        overrides[count++] = (Override){path, value + 1};
        start = (size_t)(end + 1 - input.data);
    }
    Failure failure = {0};
    ScenarioDocument *document =
        scenario_document_parse("input", data + start, size - start, &failure);
    bool skip = !document || makes_many_copies(document, overrides, count);
    Scenario *scenario = skip ? NULL : scenario_build(document, overrides, count, &failure);
    scenario_document_free(document);
    text_free(&input);
    if (!skip && !scenario == (failure.count == 0)) abort();
    if (scenario) exercise_world(scenario);
    scenario_free(scenario);
    return failure.count == 0;
}

static inline bool exercise_import(const char *data, size_t size) {
    Failure failure = {0};
    Text scenario = {0};
    ScenarioDocument *document = scenario_document_parse("input", data, size, &failure);
    bool imported = document && import_rube(document, &scenario, exercise_warning, NULL, &failure);
    if (imported != (failure.count == 0)) abort();
    if (imported && !exercise_scenario(scenario.data, scenario.length)) abort();
    text_free(&scenario);
    scenario_document_free(document);
    return imported;
}

#endif
