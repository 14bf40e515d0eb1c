#include "sweep/plan.h"

#include "base/jobs.h"
#include "base/number.h"
#include "base/progress.h"
#include "trace/hash.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

size_t plan_run_count(const Plan *plan) {
    return (plan->grid.run_count + plan->shard.count - 1 - plan->shard.index) / plan->shard.count;
}

size_t plan_run_at(const Plan *plan, size_t index) {
    return plan->shard.index + index * plan->shard.count;
}

Scenario *plan_build(const Plan *plan, size_t run, Failure *failure) {
    size_t shared = plan->override_count, count = shared + plan->grid.axis_count;
    Override *overrides = malloc(count * sizeof *overrides);
    if (!overrides) {
        fail_out_of_memory(failure);
        return NULL;
    }
    const char *values[SWEEP_MAX_AXES];
    grid_values(&plan->grid, run, values);
    for (size_t i = 0; i < shared; i++) overrides[i] = plan->overrides[i];
    for (size_t axis = 0; axis < plan->grid.axis_count; axis++)
        overrides[shared + axis] = (Override){plan->grid.paths[axis], values[axis]};
    Scenario *scenario = scenario_build(plan->document, overrides, count, failure);
    free(overrides);
    return scenario;
}

/* As plan_build, but a failure says which run it was. */
static Scenario *build_or_refuse(const Plan *plan, size_t run, Failure *failure) {
    Scenario *scenario = plan_build(plan, run, failure);
    if (scenario) return scenario;
    const char *values[SWEEP_MAX_AXES];
    grid_values(&plan->grid, run, values);
    Text setting = {0};
    for (size_t axis = 0; axis < plan->grid.axis_count; axis++)
        text_printf(&setting, " %s=%s", plan->grid.paths[axis], values[axis]);
    fail(failure, "nothing was run, since the scenario is invalid with%s", text_string(&setting));
    text_free(&setting);
    return NULL;
}

bool plan_fixed_limits(const Plan *plan, const Scenario *first, Requirements *limits,
                       Failure *failure) {
    for (size_t i = 0; i < plan->requirements.count; i++)
        if (!array_push(limits, plan->requirements.items[i])) return fail_out_of_memory(failure);
    if (plan->requirements.count) return true;
    Scenario *last = build_or_refuse(plan, plan->grid.run_count - 1, failure);
    if (!last) return false;
    Expectations fixed = first->expect;
    for (MeasureKind kind = 0; kind < MEASURE_COUNT; kind++)
        if (last->expect.limit[kind] != fixed.limit[kind]) fixed.has_limit[kind] = false;
    scenario_free(last);
    return requirements_add_expected(limits, &fixed) || fail_out_of_memory(failure);
}

/* ---- Checking ---- */

typedef struct {
    const Plan *plan;
    bool *valid;
    size_t checked;
    Progress progress;
} Check;

static void check_run(void *context, size_t index) {
    Check *check = context;
    Failure ignored = {0};
    Scenario *scenario = plan_build(check->plan, plan_run_at(check->plan, index), &ignored);
    check->valid[index] = scenario != NULL;
    if (scenario) scenario_free(scenario);
}

static bool count_if_valid(void *context, size_t index) {
    Check *check = context;
    check->checked += check->valid[index];
    progress_update(&check->progress, (int64_t)check->checked);
    return check->valid[index];
}

bool plan_check(const Plan *plan, Failure *failure) {
    size_t count = plan_run_count(plan);
    Check check = {.plan = plan,
                   .valid = calloc(count + 1, sizeof(bool)),
                   .progress = progress_start("runs checked", (int64_t)count)};
    if (!check.valid) return fail_out_of_memory(failure);
    bool valid = jobs_run(&(Jobs){.count = count,
                                  .threads = plan->jobs,
                                  .context = &check,
                                  .work = check_run,
                                  .deliver = count_if_valid});
    progress_clear(&check.progress);
    free(check.valid);
    if (valid) return true;
    Scenario *scenario = build_or_refuse(plan, plan_run_at(plan, check.checked), failure);
    if (!scenario) return false;
    /* Building is deterministic, so only a want of memory can fail once and not twice. */
    scenario_free(scenario);
    return fail_out_of_memory(failure);
}

/* ---- The sweep's id ---- */

static void add_limit(Text *text, const char *name, const char *sign, double limit) {
    text_printf(text, "%s%s", name, sign);
    text_number(text, limit, NUMBER_EXACT);
    text_char(text, '\n');
}

static void add_expectations(Text *text, const Scenario *scenario) {
    const Expectations *expect = &scenario->expect;
    for (MeasureKind kind = 0; kind < MEASURE_COUNT; kind++)
        if (expect->has_limit[kind]) add_limit(text, measure_name(kind), "<=", expect->limit[kind]);
    for (size_t i = 0; i < expect->state_count; i++) {
        const ExpectedState *state = &expect->states[i];
        text_printf(text, "%s at %d\n", scenario->body_ids[state->body], state->frame);
        add_limit(text, state->field, ">=", state->low);
        add_limit(text, state->field, "<=", state->high);
    }
}

static bool add_run(Text *text, const Plan *plan, size_t run, Failure *failure) {
    Scenario *scenario = build_or_refuse(plan, run, failure);
    if (!scenario) return false;
    text_printf(text, HASH_FORMAT " %d %d %d\n", scenario_fingerprint(scenario), scenario->frames,
                scenario->expect.window_first, scenario->expect.window_last);
    if (!plan->requirements.count) add_expectations(text, scenario);
    scenario_free(scenario);
    return true;
}

/* Everything that decides the rows. The scenario is seen through the grid's two far corners, so
 * that its layout and comments do not count and no shard has to build another's runs. */
static bool describe_sweep(Text *text, const Plan *plan, Failure *failure) {
    const Grid *grid = &plan->grid;
    for (size_t axis = 0; axis < grid->axis_count; axis++)
        for (size_t i = 0; i < grid->values[axis].count; i++)
            text_printf(text, "%s=%s\n", grid->paths[axis], grid->values[axis].items[i]);
    for (size_t i = 0; i < plan->requirements.count; i++) {
        Requirement required = plan->requirements.items[i];
        add_limit(text, measure_name(required.measure), comparison_sign(required.comparison),
                  required.limit);
    }
    return add_run(text, plan, 0, failure) && add_run(text, plan, grid->run_count - 1, failure) &&
           (!text->failed || fail_out_of_memory(failure));
}

bool plan_start_results(const Plan *plan, Results *results, Failure *failure) {
    Text text = {0};
    bool described = describe_sweep(&text, plan, failure);
    (void)snprintf(results->id, sizeof results->id, "v%d-p%d-" HASH_FORMAT, SWEEP_FORMAT,
                   PHYS2D_PHYSICS_REVISION, XXH3_64bits(text.data, text.length));
    text_free(&text);
    results->run_count = plan->grid.run_count;
    return described && (results_set_paths(results, (const char *const *)plan->grid.paths,
                                           plan->grid.axis_count) ||
                         fail_out_of_memory(failure));
}
