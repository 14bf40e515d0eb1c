/* Sleep. An island sleeps when every body in it has been slow and steady for long enough, nothing
 * drives it, and it rests on something or has no reason at all to move. */
#include "engine/collide/collide.h"
#include "engine/dynamics/dynamics.h"
#include "engine/report/report.h"

/* As shares of sleep_speed: the change of velocity that restarts a body's timer, and the speed at
 * which damping counts as having stopped it. */
#define STEADY 0.25
#define SPENT 0.01
/* A sleeper within this share of its size of something may be leaning on it. */
#define BESIDE 0.1

static double speed_of(Vec velocity, double spin, const Body *body) {
    double reach = body->radius;
    if (reach == 0 && body->inverse_inertia > 0)
        reach = sqrt((double)body->inverse_mass / body->inverse_inertia);
    return vec_length(velocity) + fabs(spin) * (reach > 0 ? reach : 1);
}

/* PHYS2D_REST_ASLEEP if this body would let its island sleep. */
static phys2d_rest advance_timer(World *world, int32_t index) {
    const Model *model = world->model;
    const Body *body = &model->bodies.items[index];
    const Motion *motion = &world->motion[index];
    BodyStatus *status = &world->status[index];
    Vec change = vec_sub(motion->velocity, (Vec){status->resting_x, status->resting_y});
    bool fast = world->plan[index] == PLAN_DEFER ||
                speed_of(motion->velocity, motion->spin, body) > model->solver.sleep_speed;
    if (fast || speed_of(change, motion->spin - status->resting_spin, body) >
                    STEADY * model->solver.sleep_speed) {
        status->rest_time = 0;
        status->resting_x = (float)motion->velocity.x;
        status->resting_y = (float)motion->velocity.y;
        status->resting_spin = (float)motion->spin;
        return fast ? PHYS2D_REST_TOO_FAST : PHYS2D_REST_ACCELERATING;
    }
    status->rest_time += (float)model->dt;
    return status->rest_time + model->dt / 2 < model->solver.sleep_time ? PHYS2D_REST_WAITING
                                                                        : PHYS2D_REST_ASLEEP;
}

static bool is_inert(const World *world, int32_t index) {
    const Body *body = &world->model->bodies.items[index];
    const Motion *motion = &world->motion[index];
    Acceleration push = world->acceleration[index];
    double spent = SPENT * world->model->solver.sleep_speed;
    return push.linear.x == 0 && push.linear.y == 0 && push.angular == 0 &&
           (!is_moving(motion) ||
            (body->damped && speed_of(motion->velocity, motion->spin, body) < spent));
}

/* Verdicts on an island, in rising order of how firmly they settle the matter. */
typedef enum { INERT, ADRIFT, SUPPORTED, RESTLESS, DRIVEN } Verdict;

static void judge(World *world, int32_t body, Verdict verdict) {
    Island *island = island_with(world, body);
    if (verdict > island->verdict) island->verdict = (uint8_t)verdict;
}

static void judge_support(World *world, int32_t a, int32_t b, bool powered) {
    int32_t other = higher_of(a, b);
    if (powered) judge(world, lower_of(a, b), DRIVEN);
    if (is_dynamic(world->model, other)) return;
    judge(world, lower_of(a, b), is_moving(&world->motion[other]) ? DRIVEN : SUPPORTED);
}

static void judge_surroundings(World *world, const Stage *stage) {
    const Model *model = world->model;
    for (size_t i = 0; i < world->links.count; i++) {
        const Contact *contact = &world->contacts.items[world->links.items[i].item];
        const Pair *pair = &stage->near.pairs.items[contact->pair];
        if (!(normal_force(&pair->forces) > 0)) continue;
        judge_support(world, contact->a, contact->b,
                      pair_is_special(pair->key) && belt_speed(model, pair->key) != 0);
    }
    for (size_t i = 0; i < stage->joints.count; i++) {
        const Link *joint = &stage->joints.items[i];
        phys2d_motor motor = world->joint_status[joint->item].motor;
        judge_support(world, joint->a, joint->b, is_running(motor));
    }
    for (size_t i = 0; i < world->held.count; i++) {
        int32_t body = model->actions.items[world->held.items[i].action].body;
        if (is_awake(world, body)) judge(world, body, DRIVEN);
    }
}

static void explain_rest(World *world) {
    static const phys2d_rest reasons[] = {[INERT] = PHYS2D_REST_ASLEEP,
                                          [ADRIFT] = PHYS2D_REST_ADRIFT,
                                          [SUPPORTED] = PHYS2D_REST_ASLEEP,
                                          [RESTLESS] = PHYS2D_REST_ISLAND,
                                          [DRIVEN] = PHYS2D_REST_DRIVEN};
    int32_t body = world->watched;
    if (body < 0 || !is_awake(world, body)) return;
    world->ledger.rest_time = world->status[body].rest_time;
    if (world->ledger.rest != PHYS2D_REST_ASLEEP) return;
    world->ledger.rest = reasons[island_with(world, body)->verdict];
}

static bool fall_asleep(World *world, int32_t body) {
    Motion *motion = &world->motion[body];
    if (body == world->watched) {
        account(world, &world->ledger.sleep, vec_scale(motion->velocity, -1), -motion->spin);
    }
    motion->velocity = (Vec){0, 0};
    motion->spin = 0;
    world->status[body].asleep = world->has_slept = world->roster_stale = true;
    world->status[body].island = island_with(world, body)->first;
    return list_pieces(world->model, body, &world->hits) &&
           report_body_event(world, PHYS2D_SLEEP, body);
}

bool put_islands_to_sleep(World *world, const Stage *stage) {
    if (!world->model->solver.sleep) return true;
    bool any_ready = false;
    for (size_t i = 0; i < stage->bodies.count; i++) {
        int32_t body = stage->bodies.items[i];
        phys2d_rest rest = advance_timer(world, body);
        if (body == world->watched) world->ledger.rest = rest;
        any_ready |= rest == PHYS2D_REST_ASLEEP;
        judge(world, body,
              rest != PHYS2D_REST_ASLEEP ? RESTLESS : (is_inert(world, body) ? INERT : ADRIFT));
    }
    if (any_ready) judge_surroundings(world, stage);
    explain_rest(world);
    world->hits.count = 0;
    for (size_t i = 0; any_ready && i < stage->bodies.count; i++) {
        int32_t body = stage->bodies.items[i];
        uint8_t verdict = island_with(world, body)->verdict;
        if ((verdict == INERT || verdict == SUPPORTED) && !fall_asleep(world, body)) return false;
    }
    /* They have moved since they were placed, and perhaps out of their padding. */
    place_sleepers(world, &world->hits);
    for (size_t i = 0; i < world->hits.count; i++) {
        int32_t piece = world->hits.items[i];
        if (!bounds_hold(&world->padded[piece], &world->bounds[piece])) note_change_of_cast(world);
    }
    return true;
}

void mark_to_wake(World *world, int32_t body) {
    const BodyStatus *status = &world->status[body];
    if (status->asleep && status->alive) world->waking[status->island] = world->any_waking = true;
}

void mark_touched_sleepers(World *world, const Stage *stage) {
    if (world->sleeper_count == 0 || stage->depth > 0) return;
    for (size_t i = 0; i < world->links.count; i++) {
        mark_to_wake(world, world->links.items[i].a);
        mark_to_wake(world, world->links.items[i].b);
    }
}

static Rounded piece_now(const World *world, const Piece *piece) {
    const Motion *motion = &world->motion[piece->body];
    return posed_piece(world->model, piece, motion->position, phys2d_direction(motion->angle));
}

static void mark_if_beside(World *world, const Piece *sleeper, int32_t body) {
    const Model *model = world->model;
    Span solids = model->bodies.items[body].solids;
    Rounded lying = piece_now(world, sleeper);
    for (int32_t i = solids.first; i < solids.first + solids.count; i++) {
        Rounded other = piece_now(world, &model->solids.items[i]);
        if (pieces_collide(model, sleeper, &model->solids.items[i]) &&
            rounded_separation(&lying, &other).distance < BESIDE * sleeper->size) {
            mark_to_wake(world, sleeper->body);
            return;
        }
    }
}

void mark_neighbours(World *world, int32_t body) {
    const Model *model = world->model;
    if (!world->has_slept) return;
    Vec place = world->motion[body].position;
    for (int32_t i = 0; i < model->dynamic_solid_count; i++) {
        const Piece *piece = &model->solids.items[i];
        const BodyStatus *status = &world->status[piece->body];
        if (!status->asleep || world->waking[status->island]) continue;
        double reach =
            model->bodies.items[body].radius + piece->reach + piece->radius + piece->size;
        Vec between = vec_sub(world->motion[piece->body].position, place);
        if (vec_dot(between, between) < reach * reach) mark_if_beside(world, piece, body);
    }
    for (size_t i = 0; i < model->joints.count; i++) {
        const Joint *joint = &model->joints.items[i];
        if (joint->a == body) mark_to_wake(world, joint->b);
        if (joint->b == body) mark_to_wake(world, joint->a);
    }
}

bool wake_marked(World *world) {
    if (!world->any_waking) return true;
    int32_t count = world->model->dynamic_count;
    for (int32_t body = 0; body < count; body++) {
        BodyStatus *status = &world->status[body];
        if (!status->asleep || !status->alive || !world->waking[status->island]) continue;
        status->asleep = false;
        status->rest_time = 0;
        world->plan[body] = 0;
        world->before[body] = world->motion[body];
        if (!report_body_event(world, PHYS2D_WAKE, body)) return false;
    }
    for (int32_t body = 0; body < count; body++) world->waking[body] = false;
    world->any_waking = false;
    world->roster_stale = true;
    return true;
}
