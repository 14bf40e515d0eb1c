/* The textbook solver: integrate, detect, pass over the contacts `iterations` times, deepest first,
 * and push apart what still overlaps. Joints are passed over with the contacts, and then closed. */
#include "engine/dynamics/lone.h"
#include "engine/report/report.h"

#include <string.h>

enum { ROLLING = 3 };

/* In radians: a correction is linear, and holds only for a small turn. */
#define MOST_TURN 0.25

void integrate_by_euler(World *world, const Stage *stage) {
    double time = stage->duration;
    for (size_t i = 0; i < stage->bodies.count; i++) {
        int32_t body = stage->bodies.items[i];
        if (world->plan[body] == PLAN_DEFER) continue;
        Motion *motion = &world->motion[body];
        world->before[body] = *motion;
        motion->velocity = vec_add_scaled(motion->velocity, world->acceleration[body].linear, time);
        motion->spin += world->acceleration[body].angular * time;
        if (world->model->bodies.items[body].damped) {
            const BodyDetail *detail = &world->model->details.items[body];
            Vec loss = vec_scale(motion->velocity, phys2d_exp(-detail->linear_damping * time) - 1);
            double spin_loss = motion->spin * (phys2d_exp(-detail->angular_damping * time) - 1);
            if (body == world->watched) account(world, &world->ledger.damping, loss, spin_loss);
            motion->velocity = vec_add(motion->velocity, loss);
            motion->spin += spin_loss;
        }
        cap_speed(world, body);
        motion->position = vec_add_scaled(motion->position, motion->velocity, time);
        motion->angle += motion->spin * time;
    }
}

static float depth_of(const Contact *contact) {
    return greater_float(-lesser_float(contact->gap[0], contact->gap[1]), 0);
}

static bool is_solved(const World *world, int32_t body) {
    return !is_dynamic(world->model, body) || world->plan[body] != PLAN_DEFER;
}

static bool load_contacts(World *world, const Solver *solver) {
    KeyedArray *order = &world->keys;
    order->count = world->lone.count = 0;
    for (size_t i = 0; i < world->links.count; i++) {
        const Contact *contact = &solver->contacts[world->links.items[i].item];
        if (!is_solved(world, contact->a) || !is_solved(world, contact->b)) continue;
        float depth = world->model->solver.sort_contacts ? depth_of(contact) : 0;
        uint32_t bits; /* of a number that is not negative, these rise with it */
        memcpy(&bits, &depth, sizeof bits);
        if (!array_push(order, (Keyed){~bits, world->links.items[i].item})) return false;
    }
    if (!sort_keyed(order, &world->spare_keys)) return false;
    for (size_t i = 0; i < order->count; i++) {
        const Contact *contact = &solver->contacts[order->items[i].value];
        int32_t a = row_for(world, &solver->rows, contact->a);
        int32_t b = row_for(world, &solver->rows, contact->b);
        if (!array_push(&world->lone, lone_contact(world, solver, order->items[i].value, a, b)))
            return false;
    }
    world->statistics.contacts += order->count;
    return true;
}

static bool load_joints(World *world, const Stage *stage, const Solver *solver, bool moved) {
    Schedule *schedule = &world->joint_schedule;
    begin_schedule(schedule, &stage->joints);
    if (!choose_links(world, schedule, 0) ||
        !arrange_schedule(world, schedule, solver, zones_for(world, schedule->link_count)))
        return false;
    pose_joints(world, moved ? world->motion : world->before,
                stage->start + (moved ? stage->duration : 0));
    run_schedule(world, schedule, schedule->kernels->prepare);
    return true;
}

/* Sets the speeds at which the points should part; returns whether that is a bounce. */
static bool choose_targets(const BodyRows *rows, LoneContact *lone) {
    bool bounces = false;
    for (int point = 0; point < point_count(lone->contact); point++) {
        double closing = -lone_along(rows->velocity, lone, point);
        lone->target[point] = closing > lone->threshold ? lone->restitution * closing : 0;
        bounces |= lone->target[point] > 0;
    }
    return bounces;
}

static void apply_rolling(const BodyRows *rows, const LoneContact *lone, double impulse) {
    rows->velocity[lone->a].z -= (float)(rows->inverse[lone->a].y * impulse);
    rows->velocity[lone->b].z += (float)(rows->inverse[lone->b].y * impulse);
}

/* The change that brings `speed` to zero, keeping it and `held` together within `bound`. */
static double resistance(double speed, double response, double held, double bound) {
    return response > 0 ? clamp(held - speed / response, -bound, bound) - held : 0;
}

/* From cold, each pass stands alone and can never take an impulse back. Warm, passes add up. */
static void pass_over(World *world, const BodyRows *rows, LoneContact *lone, bool warm) {
    static const double nothing[4] = {0};
    const double *held = warm ? lone->held : nothing;
    if (!warm) tally_lone(world, lone, nothing, choose_targets(rows, lone));
    double wanted[2] = {-INFINITY, -INFINITY}, change[4] = {0};
    for (int point = 0; point < point_count(lone->contact); point++) {
        wanted[point] = lone->target[point] - lone_along(rows->velocity, lone, point);
    }
    solve_normals(rows->inverse, lone, wanted, held, change);
    if (!warm && change[0] + change[1] == 0) return;
    lone_apply(rows->velocity, rows->inverse, lone, change);
    double pressure = held[0] + held[1] + change[0] + change[1];
    if (lone->rolling_arm > 0) {
        change[ROLLING] = resistance(rows->velocity[lone->b].z - rows->velocity[lone->a].z,
                                     rows->inverse[lone->a].y + rows->inverse[lone->b].y,
                                     held[ROLLING], lone->rolling_arm * pressure);
        apply_rolling(rows, lone, change[ROLLING]);
    }
    change[TANGENT] = resistance(lone_along(rows->velocity, lone, TANGENT) - lone->belt_speed,
                                 lone_coupling(rows->inverse, lone, TANGENT, TANGENT),
                                 held[TANGENT], lone->friction * pressure);
    lone_apply(rows->velocity, rows->inverse, lone, (double[3]){0, 0, change[TANGENT]});
    for (int i = 0; i < 4; i++) lone->held[i] += change[i];
}

static void warm_start(World *world, const Solver *solver) {
    const BodyRows *rows = &solver->rows;
    for (size_t i = 0; i < world->lone.count; i++) {
        LoneContact *lone = &world->lone.items[i];
        tally_lone(world, lone, lone->held, choose_targets(rows, lone));
    }
    for (size_t i = 0; i < world->lone.count; i++) {
        LoneContact *lone = &world->lone.items[i];
        const ContactForces *forces = &solver->pairs[lone->contact->pair].forces;
        double second = point_count(lone->contact) == 2 ? greater(forces->normal[1], 0) : 0;
        lone->held[0] = (normal_force(forces) - second) * solver->span;
        lone->held[1] = second * solver->span;
        lone->held[TANGENT] = (double)forces->friction * solver->span;
        lone->held[ROLLING] = (double)forces->rolling * solver->span;
        lone_apply(rows->velocity, rows->inverse, lone, lone->held);
        apply_rolling(rows, lone, lone->held[ROLLING]);
    }
    run_schedule(world, &world->joint_schedule, world->kernels->joints->warm_start);
}

static void finish_contact(World *world, const Solver *solver, const LoneContact *lone) {
    const phys2d_solver *settings = &world->model->solver;
    const double *held = lone->held;
    float rate = 1 / solver->span;
    solver->pairs[lone->contact->pair].forces =
        (ContactForces){{(float)held[0] * rate, (float)held[1] * rate},
                        (float)held[TANGENT] * rate,
                        (float)held[ROLLING] * rate};
    tally_lone(world, lone, held, false);
    if (world->options.record) {
        solver->totals[lone->contact - solver->contacts].w += (float)held[ROLLING];
    }
    Row *a = &solver->rows.travel[lone->a], *b = &solver->rows.travel[lone->b];
    float inverse_a = solver->rows.inverse[lone->a].x, inverse_b = solver->rows.inverse[lone->b].x;
    double excess = greater(depth_of(lone->contact) - settings->slop, 0);
    float push = (float)(settings->correction * excess) / (inverse_a + inverse_b);
    a->x -= inverse_a * push * lone->contact->normal_x;
    a->y -= inverse_a * push * lone->contact->normal_y;
    b->x += inverse_b * push * lone->contact->normal_x;
    b->y += inverse_b * push * lone->contact->normal_y;
}

/* One pass from rest, whose velocities move the bodies and are then forgotten. */
static bool correct_joints(World *world, const Stage *stage, const Solver *solver) {
    if (!load_joints(world, stage, solver, true)) return false;
    memset(solver->rows.velocity, 0, world->row_count * sizeof(Row));
    run_schedule(world, &world->joint_schedule, world->kernels->joints->aim);
    for (size_t row = 0; row < world->solved.count; row++) {
        Motion *motion = &world->motion[world->solved.items[row]];
        Row speed = solver->rows.velocity[row];
        motion->position = vec_add_scaled(motion->position, (Vec){speed.x, speed.y}, solver->step);
        motion->angle += clamp((double)speed.z * solver->step, -MOST_TURN, MOST_TURN);
    }
    return true;
}

static bool close_joints(World *world, const Stage *stage, Solver solver) {
    solver.span = solver.carry = 0;
    solver.correction = (float)world->model->solver.correction;
    solver.recovery = solver.joint_recovery = solver.inverse_step;
    solver.tally = false;
    for (int pass = 0; world->joint_schedule.link_count > 0 && pass < world->model->iterations;
         pass++) {
        world->row_count = world->solved.count;
        if (!correct_joints(world, stage, &solver)) return false;
    }
    return true;
}

/* Only what the solver changed is taken from its single-precision rows. */
static void store_changes(World *world, const BodyRows *rows) {
    for (size_t row = 0; row < world->solved.count; row++) {
        Motion *motion = &world->motion[world->solved.items[row]];
        Row velocity = rows->velocity[row], travel = rows->travel[row];
        motion->position = vec_add(motion->position, (Vec){travel.x, travel.y});
        if (velocity.x != (float)motion->velocity.x) motion->velocity.x = velocity.x;
        if (velocity.y != (float)motion->velocity.y) motion->velocity.y = velocity.y;
        if (velocity.z != (float)motion->spin) motion->spin = velocity.z;
        if (world->solved.items[row] != world->watched) continue;
        world->ledger.small_steps++;
        world->ledger.stiffening = 1;
    }
}

/* A joint is there before the move, unlike a contact: so its bodies move by the velocities that it
 * allows. Otherwise a brake would creep, and a spring hang low, by what gravity does in a step. */
static void retrace_jointed(World *world, const Solver *solver) {
    const Schedule *schedule = &world->joint_schedule;
    for (size_t i = 0; i < 2 * schedule->link_count; i++) {
        int32_t body = i % 2 ? schedule->links[i / 2].b : schedule->links[i / 2].a;
        if (!is_dynamic(world->model, body)) continue;
        Motion *motion = &world->motion[body];
        Row push = solver->rows.travel[world->row_of[body]];
        Vec start = vec_add(world->before[body].position, (Vec){push.x, push.y});
        motion->position = vec_add_scaled(start, motion->velocity, solver->step);
        motion->angle = world->before[body].angle + motion->spin * solver->step;
    }
}

bool solve_by_impulses(World *world, Stage *stage) {
    const Model *model = world->model;
    float step = (float)stage->duration;
    bool warm = model->solver.warm_start;
    Solver solver = {
        .step = step, .inverse_step = 1 / step, .span = step, .carry = warm ? step : 0};
    if (!load_rows(world, stage, 0, &solver) || !load_contacts(world, &solver) ||
        !load_joints(world, stage, &solver, false)) {
        return false;
    }
    end_phase(world, PHYS2D_PHASE_PREPARE);
    if (warm) warm_start(world, &solver);
    for (int pass = 1; pass <= model->iterations; pass++) {
        solver.tally = pass == model->iterations;
        run_schedule(world, &world->joint_schedule, world->kernels->joints->aim);
        for (size_t i = 0; i < world->lone.count; i++) {
            pass_over(world, &solver.rows, &world->lone.items[i], warm);
        }
    }
    end_phase(world, PHYS2D_PHASE_SOLVE);
    for (size_t i = 0; i < world->lone.count; i++) {
        finish_contact(world, &solver, &world->lone.items[i]);
    }
    run_schedule(world, &world->joint_schedule, world->kernels->joints->store);
    store_changes(world, &solver.rows);
    retrace_jointed(world, &solver);
    bool done = report_touches(world, &solver) && close_joints(world, stage, solver);
    for (size_t i = 0; i < world->solved.count; i++)
        check_arrival(world, world->solved.items[i], stage->duration);
    end_phase(world, PHYS2D_PHASE_INTEGRATE);
    return done;
}
