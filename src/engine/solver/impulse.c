/* The textbook solver: integrate, detect, pass over the contacts `iterations` times, deepest first,
 * and push apart what still overlaps. Joints are passed over with the contacts, and then closed. */
#include "engine/dynamics/forces.h"
#include "engine/solver/joints.h"
#include "engine/solver/solver.h"

#include <string.h>

enum { ROLLING = 3 };

/* In radians: a correction is linear, and holds only for a small turn. */
#define MOST_TURN 0.25

void integrate_by_euler(const Problem *problem) {
    const Stage *stage = problem->stage;
    double time = stage->duration;
    for (size_t i = 0; i < stage->bodies.count; i++) {
        int32_t body = stage->bodies.items[i];
        if (problem->islands->plan[body] == PLAN_SPLIT) continue;
        Motion *motion = &problem->motion[body];
        problem->moves->before[body] = *motion;
        motion->velocity =
            vec_add_scaled(motion->velocity, problem->acceleration[body].linear, time);
        motion->spin += problem->acceleration[body].angular * time;
        if (problem->model->bodies.items[body].damped) {
            const BodyDetail *detail = &problem->model->details.items[body];
            Vec loss = vec_scale(motion->velocity, phys2d_exp(-detail->linear_damping * time) - 1);
            double spin_loss = motion->spin * (phys2d_exp(-detail->angular_damping * time) - 1);
            note_change(problem->ledger, body, BY_DAMPING, loss, spin_loss);
            motion->velocity = vec_add(motion->velocity, loss);
            motion->spin += spin_loss;
        }
        cap_speed(problem->model, body, problem->motion, problem->statistics, problem->ledger);
        motion->position = vec_add_scaled(motion->position, motion->velocity, time);
        motion->angle += motion->spin * time;
    }
}

static float depth_of(const Contact *contact) {
    return greater_float(-lesser_float(contact->gap[0], contact->gap[1]), 0);
}

static bool is_solved(const Problem *problem, int32_t body) {
    return !is_dynamic(problem->model, body) || problem->islands->plan[body] != PLAN_SPLIT;
}

static bool load_contacts(const Problem *problem, Solver *solver, const Sweep *sweep) {
    KeyedArray *order = &solver->scalar.order;
    order->count = solver->scalar.contacts.count = 0;
    for (size_t i = 0; i < problem->contact_links->count; i++) {
        const Contact *contact = &sweep->contacts[problem->contact_links->items[i].item];
        if (!is_solved(problem, contact->a) || !is_solved(problem, contact->b)) continue;
        float depth = problem->model->solver.sort_contacts ? depth_of(contact) : 0;
        uint32_t bits; /* of a number that is not negative, these rise with it */
        memcpy(&bits, &depth, sizeof bits);
        if (!array_push(order, (Keyed){~bits, problem->contact_links->items[i].item})) return false;
    }
    if (!sort_keyed(order, &solver->scalar.spare)) return false;
    for (size_t i = 0; i < order->count; i++) {
        const Contact *contact = &sweep->contacts[order->items[i].value];
        int32_t a = slot_for(problem, contact->a, &solver->slots, &sweep->bodies);
        int32_t b = slot_for(problem, contact->b, &solver->slots, &sweep->bodies);
        if (!array_push(&solver->scalar.contacts,
                        scalar_contact(problem, order->items[i].value, a, b)))
            return false;
    }
    problem->statistics->contacts += order->count;
    return true;
}

static bool load_joints(const Problem *problem, Solver *solver, const Sweep *sweep, bool moved) {
    Schedule *schedule = &solver->joint_schedule;
    const Stage *stage = problem->stage;
    begin_schedule(problem->env->kernels->joints, problem->joint_links, problem->islands, schedule);
    if (!arrange_schedule(problem, sweep, zones_for(problem->env->pool, schedule->taken_count),
                          &solver->slots, schedule))
        return false;
    pose_joints(problem, schedule, moved ? problem->motion : problem->moves->before,
                stage->start + (moved ? stage->duration : 0));
    run_schedule(problem->env->pool, schedule, schedule->kernels->prepare);
    return true;
}

/* Sets the speeds at which the points should part; returns whether that is a bounce. */
static bool choose_targets(const BodyArrays *arrays, ScalarContact *scalar) {
    bool bounces = false;
    for (int point = 0; point < point_count(scalar->contact); point++) {
        double closing = -contact_along(arrays->velocity, scalar, point);
        scalar->target[point] = closing > scalar->threshold ? scalar->restitution * closing : 0;
        bounces |= scalar->target[point] > 0;
    }
    return bounces;
}

static void apply_rolling(const BodyArrays *arrays, const ScalarContact *scalar, double impulse) {
    arrays->velocity[scalar->a].z -= (float)(arrays->inverse[scalar->a].y * impulse);
    arrays->velocity[scalar->b].z += (float)(arrays->inverse[scalar->b].y * impulse);
}

/* The change that brings `speed` to zero, keeping it and `held` together within `bound`. */
static double resistance(double speed, double response, double held, double bound) {
    return response > 0 ? clamp(held - speed / response, -bound, bound) - held : 0;
}

/* From cold, each pass stands alone and can never take an impulse back. Warm, passes add up. */
static void pass_over(const Problem *problem, const BodyArrays *arrays, ScalarContact *scalar,
                      bool warm) {
    static const double nothing[4] = {0};
    const double *held = warm ? scalar->held : nothing;
    if (!warm) tally_contact(problem, scalar, nothing, choose_targets(arrays, scalar));
    double wanted[2] = {-INFINITY, -INFINITY}, change[4] = {0};
    for (int point = 0; point < point_count(scalar->contact); point++) {
        wanted[point] = scalar->target[point] - contact_along(arrays->velocity, scalar, point);
    }
    solve_normals(arrays->inverse, scalar, wanted, held, change);
    if (!warm && change[0] + change[1] == 0) return;
    apply_to_contact(arrays->velocity, arrays->inverse, scalar, change);
    double pressure = held[0] + held[1] + change[0] + change[1];
    if (scalar->rolling_arm > 0) {
        change[ROLLING] = resistance(arrays->velocity[scalar->b].z - arrays->velocity[scalar->a].z,
                                     arrays->inverse[scalar->a].y + arrays->inverse[scalar->b].y,
                                     held[ROLLING], scalar->rolling_arm * pressure);
        apply_rolling(arrays, scalar, change[ROLLING]);
    }
    change[TANGENT] =
        resistance(contact_along(arrays->velocity, scalar, TANGENT) - scalar->belt_speed,
                   contact_coupling(arrays->inverse, scalar, TANGENT, TANGENT), held[TANGENT],
                   scalar->friction * pressure);
    apply_to_contact(arrays->velocity, arrays->inverse, scalar, (double[3]){0, 0, change[TANGENT]});
    for (int i = 0; i < 4; i++) scalar->held[i] += change[i];
}

static void warm_start(const Problem *problem, Solver *solver, const Sweep *sweep) {
    const BodyArrays *arrays = &sweep->bodies;
    for (size_t i = 0; i < solver->scalar.contacts.count; i++) {
        ScalarContact *scalar = &solver->scalar.contacts.items[i];
        tally_contact(problem, scalar, scalar->held, choose_targets(arrays, scalar));
    }
    for (size_t i = 0; i < solver->scalar.contacts.count; i++) {
        ScalarContact *scalar = &solver->scalar.contacts.items[i];
        const ContactForces *forces = &sweep->pairs[scalar->contact->pair].forces;
        double second = point_count(scalar->contact) == 2 ? second_force(forces) : 0;
        scalar->held[0] = (normal_force(forces) - second) * sweep->span;
        scalar->held[1] = second * sweep->span;
        scalar->held[TANGENT] = (double)forces->friction * sweep->span;
        scalar->held[ROLLING] = (double)forces->rolling * sweep->span;
        apply_to_contact(arrays->velocity, arrays->inverse, scalar, scalar->held);
        apply_rolling(arrays, scalar, scalar->held[ROLLING]);
    }
    run_schedule(problem->env->pool, &solver->joint_schedule,
                 problem->env->kernels->joints->warm_start);
}

static void finish_contact(const Problem *problem, const Sweep *sweep,
                           const ScalarContact *scalar) {
    const phys2d_solver *settings = &problem->model->solver;
    const double *held = scalar->held;
    float rate = 1 / sweep->span;
    sweep->pairs[scalar->contact->pair].forces =
        (ContactForces){{(float)held[0] * rate, (float)held[1] * rate},
                        (float)held[TANGENT] * rate,
                        (float)held[ROLLING] * rate};
    tally_contact(problem, scalar, held, false);
    if (sweep->outcomes) {
        sweep->outcomes[scalar->contact - sweep->contacts].rolling += (float)held[ROLLING];
    }
    Float4 *a = &sweep->bodies.travel[scalar->a], *b = &sweep->bodies.travel[scalar->b];
    float inverse_a = sweep->bodies.inverse[scalar->a].x,
          inverse_b = sweep->bodies.inverse[scalar->b].x;
    double excess = greater(depth_of(scalar->contact) - settings->slop, 0);
    float push = (float)(settings->correction * excess) / (inverse_a + inverse_b);
    a->x -= inverse_a * push * scalar->contact->normal_x;
    a->y -= inverse_a * push * scalar->contact->normal_y;
    b->x += inverse_b * push * scalar->contact->normal_x;
    b->y += inverse_b * push * scalar->contact->normal_y;
}

/* One pass from rest, whose velocities move the bodies and are then forgotten. */
static bool correct_joints(const Problem *problem, Solver *solver, const Sweep *sweep) {
    if (!load_joints(problem, solver, sweep, true)) return false;
    memset(sweep->bodies.velocity, 0, solver->slots.count * sizeof(Float4));
    run_schedule(problem->env->pool, &solver->joint_schedule, problem->env->kernels->joints->aim);
    for (size_t slot = 0; slot < solver->slots.solved.count; slot++) {
        Motion *motion = &problem->motion[solver->slots.solved.items[slot]];
        Float4 speed = sweep->bodies.velocity[slot];
        motion->position = vec_add_scaled(motion->position, (Vec){speed.x, speed.y}, sweep->step);
        motion->angle += clamp((double)speed.z * sweep->step, -MOST_TURN, MOST_TURN);
    }
    return true;
}

static bool close_joints(const Problem *problem, Solver *solver, Sweep sweep) {
    sweep.span = sweep.carry = 0;
    sweep.correction = (float)problem->model->solver.correction;
    sweep.recovery = sweep.joint_recovery = sweep.inverse_step;
    sweep.deepest = DEEP;
    sweep.tally = false;
    for (int pass = 0; solver->joint_schedule.link_count > 0 && pass < problem->model->iterations;
         pass++) {
        solver->slots.count = solver->slots.solved.count;
        if (!correct_joints(problem, solver, &sweep)) return false;
    }
    return true;
}

/* Only what the solver changed is taken from its single-precision arrays. */
static void store_changes(const Problem *problem, Solver *solver, const BodyArrays *arrays) {
    for (size_t slot = 0; slot < solver->slots.solved.count; slot++) {
        Motion *motion = &problem->motion[solver->slots.solved.items[slot]];
        Float4 velocity = arrays->velocity[slot], travel = arrays->travel[slot];
        motion->position = vec_add(motion->position, (Vec){travel.x, travel.y});
        if (velocity.x != (float)motion->velocity.x) motion->velocity.x = velocity.x;
        if (velocity.y != (float)motion->velocity.y) motion->velocity.y = velocity.y;
        if (velocity.z != (float)motion->spin) motion->spin = velocity.z;
        if (is_watched(problem->ledger, solver->slots.solved.items[slot]))
            enter_substeps(problem->ledger, 1, 1);
    }
}

/* A joint is there before the move, unlike a contact: so its bodies move by the velocities that it
 * allows. Otherwise a brake would creep, and a spring hang low, by what gravity does in a step. */
static void retrace_jointed(const Problem *problem, Solver *solver, const Sweep *sweep) {
    const Schedule *schedule = &solver->joint_schedule;
    for (size_t i = 0; i < 2 * schedule->link_count; i++) {
        int32_t body = i % 2 ? schedule->links[i / 2].b : schedule->links[i / 2].a;
        if (!is_dynamic(problem->model, body) ||
            !takes_link(schedule->plan, &schedule->links[i / 2]))
            continue;
        Motion *motion = &problem->motion[body];
        Float4 push = sweep->bodies.travel[solver->slots.slot_of[body]];
        Vec start = vec_add(problem->moves->before[body].position, (Vec){push.x, push.y});
        motion->position = vec_add_scaled(start, motion->velocity, sweep->step);
        motion->angle = problem->moves->before[body].angle + motion->spin * sweep->step;
    }
}

bool solve_by_impulses(const Problem *problem, Solver *solver) {
    const Model *model = problem->model;
    float step = (float)problem->stage->duration;
    bool warm = model->solver.warm_start;
    Sweep sweep = {.step = step, .inverse_step = 1 / step, .span = step, .carry = warm ? step : 0};
    if (!load_slots(problem, PLAN_SOLVE, &solver->slots, &sweep) ||
        !load_contacts(problem, solver, &sweep) || !load_joints(problem, solver, &sweep, false)) {
        return false;
    }
    end_phase(problem->env, PHYS2D_PHASE_PREPARE);
    if (warm) warm_start(problem, solver, &sweep);
    for (int pass = 1; pass <= model->iterations; pass++) {
        sweep.tally = pass == model->iterations;
        run_schedule(problem->env->pool, &solver->joint_schedule,
                     problem->env->kernels->joints->aim);
        for (size_t i = 0; i < solver->scalar.contacts.count; i++) {
            pass_over(problem, &sweep.bodies, &solver->scalar.contacts.items[i], warm);
        }
    }
    end_phase(problem->env, PHYS2D_PHASE_SOLVE);
    for (size_t i = 0; i < solver->scalar.contacts.count; i++) {
        finish_contact(problem, &sweep, &solver->scalar.contacts.items[i]);
    }
    run_schedule(problem->env->pool, &solver->joint_schedule, problem->env->kernels->joints->store);
    store_changes(problem, solver, &sweep.bodies);
    retrace_jointed(problem, solver, &sweep);
    if (problem->outcomes) finish_outcomes(problem, &sweep.bodies, &solver->scalar);
    bool done = close_joints(problem, solver, sweep);
    for (size_t i = 0; i < solver->slots.solved.count; i++)
        note_if_not_finite(problem->moves, &problem->motion[solver->slots.solved.items[i]]);
    end_phase(problem->env, PHYS2D_PHASE_INTEGRATE);
    return done;
}
