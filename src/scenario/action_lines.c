#include "scenario/action_lines.h"

#include "scenario/builder.h"
#include "scenario/json/syntax.h"

#include <stdlib.h>
#include <string.h>

/* A scenario of one line's actions. It borrows the real one's bodies, joints and names. */
struct ActionLines {
    Scenario scenario;
    struct ScenarioStorage storage;
    ScenarioDocument document;
};

ActionLines *action_lines_create(const Scenario *scenario) {
    ActionLines *lines = calloc(1, sizeof *lines);
    if (!lines) return NULL;
    lines->scenario = *scenario;
    lines->storage.body_ids = scenario->storage->body_ids;
    lines->storage.joint_ids = scenario->storage->joint_ids;
    lines->document.stretch[0] = 1;
    return lines;
}

void action_lines_free(ActionLines *lines) {
    if (!lines) return;
    free_action_storage(&lines->storage);
    free(lines);
}

static void give_actions(Builder *builder, phys2d_world *world) {
    const struct ScenarioStorage *storage = builder->storage;
    for (size_t i = 0; i < storage->actions.count && reader_is_clean(&builder->reader); i++) {
        phys2d_error error;
        if (phys2d_act(world, &storage->actions.items[i], &error)) continue;
        error.action = (int32_t)i;
        complain_of_engine(&builder->reader, locate_engine_error(builder, &error), &error);
    }
}

static bool act_on_list(ActionLines *lines, const cJSON *list, phys2d_world *world,
                        Failure *failure) {
    Builder builder = {.reader = {&lines->document, list, .time_scale = 1},
                       .root.actions = list,
                       .scenario = &lines->scenario,
                       .storage = &lines->storage,
                       .is_live = true,
                       .live_frame = phys2d_frame(world)};
    build_actions(&builder);
    give_actions(&builder, world);
    bool clean = reader_is_clean(&builder.reader);
    reader_finish(&builder.reader, failure);
    return clean;
}

bool action_lines_act(ActionLines *lines, Source line, phys2d_world *world, Failure *failure) {
    struct ScenarioStorage *storage = &lines->storage;
    arena_free(&storage->arena);
    storage->actions.count = storage->origins.count = storage->selected = 0;
    /* A comment alone is refused: as a step, it would delay every later line unseen. */
    bool may_be_comment = strpbrk(line.text, "/#") != NULL;
    if (!source_clean(&line, failure)) return false;
    size_t start = strspn(line.text, " \t"), stop;
    if (start == line.length && !may_be_comment) return true;
    if (line.text[start] != '[')
        return source_fail(&line, start,
                           "a line must be a list of actions, such as [] or "
                           "[{\"body\": \"ball\", \"vx\": 1}]",
                           failure);
    lines->document.source = line;
    const cJSON *list = json_parse(line.text, line.length, &storage->arena, &stop);
    if (list) return act_on_list(lines, list, world, failure);
    if (storage->arena.exhausted) return fail_out_of_memory(failure);
    syntax_explain(&line, stop, failure);
    return false;
}

const phys2d_action *action_lines_last(const ActionLines *lines, size_t *count) {
    *count = lines->storage.actions.count;
    return lines->storage.actions.items;
}
