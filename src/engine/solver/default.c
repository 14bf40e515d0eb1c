/* The default solver: solve, measure the error that is left, and spend more only where that is over
 * tolerance. Islands known to need the direct solver get it first. The rest are swept together, and
 * any whose error turns out to be worth it is put back and solved again. */
#include "engine/solver/choice.h"
#include "engine/solver/solver.h"

#include <string.h>

/* A body that is not in the stage has an old number, which may be any island's. */
static bool holds_watched(const Problem *problem, const Island *island) {
    return problem->ledger->in_stage &&
           island_with(problem->islands, problem->ledger->body) == island;
}

/* An overlap or an open joint that bodies were placed with is not the solver's fault, until it
 * grows. */
static void note_shortfall(const Problem *problem, Island *island, Shortfall left) {
    bool excused = left.share <= 1.01F * island->effort.excused;
    island->effort.excused = lesser_float(island->effort.excused, left.share);
    if (excused) return;
    if (holds_watched(problem, island)) enter_error(problem->ledger, left.share, left.length);
    phys2d_statistics *statistics = problem->statistics;
    if (left.share > PHYS2D_ERROR_LIMIT && statistics->last_inexact_frame != problem->frame) {
        statistics->last_inexact_frame = problem->frame;
        statistics->inexact_frames++;
    }
    if (!(left.share > statistics->worst_error)) return;
    statistics->worst_error = left.share;
    statistics->worst_error_length = left.length;
    statistics->worst_error_is_swept = island->plan == PLAN_SOLVE;
    statistics->worst_error_frame = problem->frame;
    statistics->worst_error_body = source_of(problem->model, left.body);
}

/* Returns whether any island ran out of work. Those are left with PLAN_SOLVE. */
static bool account_for_assignments(const Problem *problem, const Assignments *direct) {
    phys2d_statistics *statistics = problem->statistics;
    bool any_left = false;
    for (size_t i = 0; i < direct->assignments.count; i++) {
        const Assignment *done = &direct->assignments.items[i];
        Island *island = &problem->islands->items[done->island];
        if (island->plan == PLAN_BALANCED) continue;
        island->effort.debt = debt_after(island, done->solved ? done->work : INFINITY);
        island->effort.direct &= done->solved;
        island->effort.solved = true;
        statistics->stiffening_bound_hits += done->bounded;
        statistics->bounce_bound_hits += done->out_of_bounces;
        statistics->bounces += (uint64_t)done->bounces;
        any_left |= !done->solved;
        if (!done->solved) {
            island->plan = PLAN_SOLVE;
            continue;
        }
        statistics->direct_solves += (uint64_t)island->bodies;
        statistics->extra_small_steps +=
            (uint64_t)island->bodies *
            (uint64_t)higher_of(done->steps - problem->model->iterations, 0);
        note_shortfall(problem, island, done->left);
        if (holds_watched(problem, island))
            enter_substeps(problem->ledger, done->steps,
                           (done->steps - 1) / problem->model->iterations + 1);
    }
    return any_left;
}

static Shortfall shortfall_in(const Problem *problem, bool joint, int32_t item, float error) {
    if (joint) {
        const Joint *own = &problem->model->joints.items[item];
        return (Shortfall){error, error * own->size, lower_of(own->a, own->b)};
    }
    const Contact *contact = &problem->contacts[item];

    const Body *bodies = problem->model->bodies.items;
    return (Shortfall){error, error * contact->size,
                       bodies[contact->a].inverse_mass > bodies[contact->b].inverse_mass
                           ? contact->a
                           : contact->b};
}

/* Ties go to the lower body, so that the zones make no difference. */
static void measure_schedule(const Problem *problem, const Schedule *schedule, bool joints,
                             Solver *solver) {
    const int32_t *solved = solver->slots.solved.items, *island_of = problem->islands->island_of;
    for (const Group *group = schedule->groups.items;
         schedule->groups.count && group < schedule->groups.items + schedule->groups.count;
         group++) {
        for (int32_t lane = 0; lane < group->lane_count; lane++) {
            float error = group->errors[lane];
            if (error <= 0) continue;
            int32_t number = island_of[solved[lower_of(slot_a(group, lane), slot_b(group, lane))]];
            Shortfall *worst = &solver->left[number];
            if (error < worst->share) continue;
            if (!(error < UNBOUNDED)) error = UNBOUNDED;

            Shortfall left = shortfall_in(problem, joints, group->items[lane], error);
            if (left.share > worst->share ||
                (left.share == worst->share && left.body < worst->body))
                *worst = left;
        }
    }
}

/* Returns whether any swept island is worth solving again. Those are given PLAN_AGAIN. */
static bool measure_sweep(const Problem *problem, Solver *solver) {
    Islands *islands = problem->islands;
    for (int32_t i = 0; i < islands->count; i++) {
        if (islands->items[i].plan != PLAN_SOLVE) continue;
        solver->left[i] = (Shortfall){0};
    }
    measure_schedule(problem, &solver->contact_schedule, false, solver);
    measure_schedule(problem, &solver->joint_schedule, true, solver);
    bool any = false;
    for (Island *island = islands->items; island < islands->items + islands->count; island++) {
        if (island->plan != PLAN_SOLVE) continue;
        uint8_t quiet = island->effort.quiet;
        island->effort = (Effort){.error = (float)(solver->left[island - islands->items].share *
                                                   error_scale(problem->model)),
                                  .excused = island->effort.excused,
                                  .debt = debt_after(island, 0),
                                  .solved = true};
        if (!is_worth_solving(island)) continue;
        island->plan = PLAN_AGAIN;
        island->effort.quiet = quiet;
        any = true;
    }
    return any;
}

static bool has_plan(const Problem *problem, int32_t body, int plan) {
    return island_with(problem->islands, body)->plan == plan;
}

/* Exchanges what the sweep made of the islands that have this plan with what they were before it.
 */
static void exchange(const Problem *problem, int plan, Solver *solver, Ledger *unswept) {
    for (size_t i = 0; i < solver->joint_schedule.link_count; i++) {
        const Link *link = &solver->joint_schedule.links[i];
        if (!has_plan(problem, lower_of(link->a, link->b), plan)) continue;
        JointImpulse other = solver->unswept_impulses.items[i];
        solver->unswept_impulses.items[i] = problem->joint_impulses[link->item];
        problem->joint_impulses[link->item] = other;
    }
    for (size_t slot = 0; slot < solver->slots.solved.count; slot++) {
        int32_t body = solver->slots.solved.items[slot];
        if (!has_plan(problem, body, plan)) continue;
        Motion other = problem->moves->before[body];
        problem->moves->before[body] = problem->motion[body];
        problem->motion[body] = other;
        if (!is_watched(problem->ledger, body)) continue;
        Ledger lines = *unswept;
        *unswept = *problem->ledger;
        *problem->ledger = lines;
    }
}

static bool solve_again(const Problem *problem, Solver *solver, Ledger *unswept) {
    exchange(problem, PLAN_AGAIN, solver, unswept);
    if (!solve_directly(problem, 1U << PLAN_AGAIN, solver->slots.slot_of, &solver->direct))
        return false;
    for (size_t i = 0; i < solver->direct.assignments.count; i++) {
        const Assignment *done = &solver->direct.assignments.items[i];
        if (done->solved) problem->islands->items[done->island].plan = PLAN_DIRECT;
    }
    exchange(problem, PLAN_AGAIN, solver, unswept);
    account_for_assignments(problem, &solver->direct);
    return true;
}

static bool sweep_and_measure(const Problem *problem, Solver *solver) {
    Ledger unswept = *problem->ledger;
    schedule_islands(problem, solver);
    if (!array_resize(&solver->unswept_impulses, solver->joint_schedule.link_count)) return false;
    for (size_t i = 0; i < solver->joint_schedule.link_count; i++) {
        solver->unswept_impulses.items[i] =
            problem->joint_impulses[solver->joint_schedule.links[i].item];
    }
    if (!sweep_scheduled(problem, solver)) return false;
    if (measure_sweep(problem, solver) && !solve_again(problem, solver, &unswept)) return false;
    for (int32_t i = 0; i < problem->islands->count; i++) {
        if (problem->islands->items[i].plan != PLAN_SOLVE) continue;
        note_shortfall(problem, &problem->islands->items[i], solver->left[i]);
        problem->statistics->rationed_islands += solver->left[i].share > PHYS2D_ERROR_LIMIT;
    }
    return true;
}

static void hand_out_effort(const Problem *problem) {
    static const phys2d_method methods[] = {[PLAN_SOLVE] = PHYS2D_METHOD_SWEEP,
                                            [PLAN_DIRECT] = PHYS2D_METHOD_DIRECT,
                                            [PLAN_BALANCED] = PHYS2D_METHOD_EQUILIBRIUM};
    for (int32_t i = 0; i < problem->islands->count; i++) {
        Island *island = &problem->islands->items[i];
        if (holds_watched(problem, island)) enter_method(problem->ledger, methods[island->plan]);
        if (island->plan == PLAN_FLY) island->effort = (Effort){0};
        if (island->plan == PLAN_BALANCED)
            problem->statistics->balanced_solves += (uint64_t)island->bodies;
        if (island->plan == PLAN_SOLVE || island->plan == PLAN_DIRECT)
            problem->statistics->contacts += (uint64_t)(island->constraints - island->joints);
    }
    for (size_t i = 0; i < problem->stage->bodies.count; i++) {
        int32_t body = problem->stage->bodies.items[i];
        const Island *island = island_with(problem->islands, body);
        problem->islands->plan[body] = island->plan;
        if (island->plan == PLAN_BALANCED) problem->moves->before[body] = problem->motion[body];
        if (island->plan != PLAN_BALANCED && island->plan != PLAN_SPLIT)
            problem->effort[body] = island->effort;
    }
}

bool solve_islands(const Problem *problem, Solver *solver) {
    Islands *islands = problem->islands;
    unsigned direct = islands->plans & (1U << PLAN_DIRECT | 1U << PLAN_BALANCED);
    if (direct) {
        if (!solve_directly(problem, direct, solver->slots.slot_of, &solver->direct)) return false;
        if (account_for_assignments(problem, &solver->direct)) plan_bodies(problem->stage, islands);
        end_phase(problem->env, PHYS2D_PHASE_SOLVE);
    }
    if (islands->plans & 1U << PLAN_SOLVE && !sweep_and_measure(problem, solver)) return false;
    hand_out_effort(problem);
    end_phase(problem->env, PHYS2D_PHASE_SOLVE);
    return true;
}
