/* What the fuzzers do with an input. The tests replay stored inputs through the same code. Each
 * gives whether the input was accepted, and aborts if it was refused with no message. */
#ifndef TESTS_SCENARIO_EXERCISE_H
#define TESTS_SCENARIO_EXERCISE_H

#include "scenario/import.h"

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
    Scenario *scenario = document ? scenario_build(document, overrides, count, &failure) : NULL;
    scenario_document_free(document);
    text_free(&input);
    if (!scenario == (failure.count == 0)) abort();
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
