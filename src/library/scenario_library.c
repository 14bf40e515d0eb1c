/* libphys2d-scenario: the program's own loader. A phys2d_scenario is a Scenario. */
#include "scenario/scenario.h"

#include "base/arena.h"
#include "library/phys2d-scenario.h"

#include <locale.h>
#include <stdio.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

static const Scenario *own(const phys2d_scenario *scenario) { return (const Scenario *)scenario; }

static Override *read_settings(const char *const *settings, size_t *count, Arena *arena,
                               Failure *failure) {
    *count = 0;
    while (settings && settings[*count]) ++*count;
    Override *overrides = arena_allocate(arena, *count, sizeof *overrides);
    if (!overrides) fail_out_of_memory(failure);
    for (size_t i = 0; overrides && i < *count; i++)
        if (!override_parse(settings[i], "`settings`", arena, &overrides[i], failure)) return NULL;
    return overrides;
}

static Scenario *build(const char *path, const char *text, size_t length,
                       const char *const *settings, Failure *failure) {
    Arena arena = {0};
    size_t count;
    Scenario *scenario = NULL;
    const Override *overrides = read_settings(settings, &count, &arena, failure);
    if (overrides && !text) scenario = scenario_load(path, overrides, count, failure);
    ScenarioDocument *document =
        overrides && text ? scenario_document_parse(path, text, length, failure) : NULL;
    if (document) scenario = scenario_build(document, overrides, count, failure);
    scenario_document_free(document);
    arena_free(&arena);
    if (scenario) scenario_drop_bodies(scenario);
    return scenario;
}

/* With NULL `text` it reads the file. The caller's locale may have a decimal comma. */
static phys2d_scenario *load(const char *path, const char *text, size_t length,
                             const char *const *settings, char *message, size_t room) {
    Failure failure = {0};
    Scenario *scenario = NULL;
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (plain || fail_out_of_memory(&failure)) {
        locale_t callers = uselocale(plain);
        scenario = build(path, text, length, settings, &failure);
        uselocale(callers);
        freelocale(plain);
    }
    (void)snprintf(message, room, "%s", failure.text);
    return (phys2d_scenario *)scenario;
}

phys2d_scenario *phys2d_scenario_load(const char *path, const char *const *settings, char *message,
                                      size_t room) {
    return load(path, NULL, 0, settings, message, room);
}

phys2d_scenario *phys2d_scenario_parse(const char *path, const char *text, size_t length,
                                       const char *const *settings, char *message, size_t room) {
    return load(path, length > 0 ? text : "", length, settings, message, room);
}

void phys2d_scenario_free(phys2d_scenario *scenario) { scenario_free((Scenario *)scenario); }

const phys2d_model *phys2d_scenario_model(const phys2d_scenario *scenario) {
    return own(scenario)->model;
}

int32_t phys2d_scenario_frames(const phys2d_scenario *scenario) { return own(scenario)->frames; }

double phys2d_scenario_dt(const phys2d_scenario *scenario) { return own(scenario)->scene.dt; }

int32_t phys2d_scenario_body_count(const phys2d_scenario *scenario) {
    return own(scenario)->scene.body_count;
}

int32_t phys2d_scenario_joint_count(const phys2d_scenario *scenario) {
    return own(scenario)->scene.joint_count;
}

int32_t phys2d_scenario_find_body(const phys2d_scenario *scenario, const char *id) {
    return scenario_find_body(own(scenario), id);
}

int32_t phys2d_scenario_find_joint(const phys2d_scenario *scenario, const char *id) {
    return scenario_find_joint(own(scenario), id);
}

const char *phys2d_scenario_body_id(const phys2d_scenario *scenario, int32_t body) {
    bool exists = body >= 0 && body < own(scenario)->scene.body_count;
    return exists ? own(scenario)->body_ids[body] : NULL;
}

const char *phys2d_scenario_joint_id(const phys2d_scenario *scenario, int32_t joint) {
    bool exists = joint >= 0 && joint < own(scenario)->scene.joint_count;
    return exists ? own(scenario)->joint_ids[joint] : NULL;
}
