/* Moves bodies between the world, in double precision, and the solver's single-precision rows,
 * which hold only velocities and offsets. */
#include "engine/dynamics/solver.h"

#include <string.h>

/* A body is surprised if it ends this share of its size from where it was heading. */
#define SURPRISE 0.15

enum { ROW_ARRAYS = 7, ROWS_PER_LINE = 4, COPYING_GRAIN = 300 };

typedef struct {
    World *world;
    BodyRows rows;
    double half_step, duration;
} Copying;

/* A Row that is filled in field by field stalls whatever copies it next. */
static void put(Row *row, Packed value) { memcpy(row, &value, sizeof value); }

static Packed packed(Vec linear, double angular) {
    return (Packed){(float)linear.x, (float)linear.y, (float)angular, 0};
}

static inline void fill_row(const BodyRows *rows, size_t row, const Motion *motion, Packed inverse,
                            Packed push) {
    Packed velocity = packed(motion->velocity, motion->spin);
    put(&rows->velocity[row], velocity);
    put(&rows->mark[row], velocity);
    put(&rows->travel[row], (Packed){0});
    put(&rows->inverse[row], inverse);
    put(&rows->kick[row], push);
    put(&rows->push[row], push);
}

static Row decay_row(const Model *model, int32_t body, double time) {
    if (!model->bodies.items[body].damped) return (Row){1, 1, 1, 1};
    float linear = (float)phys2d_exp(-model->details.items[body].linear_damping * time);
    float angular = (float)phys2d_exp(-model->details.items[body].angular_damping * time);
    return (Row){linear, linear, angular, 1};
}

static void copy_in(void *context, size_t begin, size_t end) {
    const Copying copying = *(const Copying *)context;
    const World *world = copying.world;
    const int32_t *solved = world->solved.items;
    const Body *bodies = world->model->bodies.items;
    for (size_t row = begin; row < end; row++) {
        int32_t body = solved[row];
        const Acceleration *push = &world->acceleration[body];
        fill_row(
            &copying.rows, row, &world->motion[body],
            (Packed){bodies[body].inverse_mass, bodies[body].inverse_inertia, 0, 0},
            packed(vec_scale(push->linear, copying.half_step), push->angular * copying.half_step));
    }
    for (size_t row = begin; copying.rows.decay && row < end; row++) {
        copying.rows.decay[row] = decay_row(world->model, solved[row], copying.half_step);
    }
}

static bool lay_out_rows(World *world, size_t count, bool damped, BodyRows *rows) {
    size_t lines = count / ROWS_PER_LINE + 3;
    size_t wanted = lines * ROWS_PER_LINE * ROW_ARRAYS;
    /* Most of the room is never touched, and pages of an outgrown layout would stay in memory. */
    if (wanted > world->rows.capacity) {
        array_free(&world->rows);
        if (!array_reserve(&world->rows, wanted + wanted / 2)) return false;
    }
    /* An odd number of cache lines apart, the arrays do not fight for the same sets. */
    lines = (world->rows.capacity / ROW_ARRAYS / ROWS_PER_LINE - 1) | 1;
    Row *first = world->rows.items;
    size_t stride = lines * ROWS_PER_LINE;
    *rows = (BodyRows){first,
                       first + stride,
                       first + 2 * stride,
                       first + 3 * stride,
                       first + 4 * stride,
                       first + 5 * stride,
                       damped ? first + 6 * stride : NULL};
    return true;
}

bool load_rows(World *world, const Stage *stage, int plan, Solver *solver) {
    world->solved.count = 0;
    if (!array_reserve(&world->solved, stage->bodies.count)) return false;
    size_t count = 0;
    for (size_t first = 0; first < stage->bodies.count; first += 64) {
        const int32_t *bodies = stage->bodies.items + first;
        uint64_t chosen = 0;
        for (size_t i = stage->bodies.count - first < 64 ? stage->bodies.count - first : 64;
             i-- > 0;) {
            chosen = 2 * chosen + (world->plan[bodies[i]] == plan);
        }
        for (; chosen; chosen &= chosen - 1, count++) {
            int32_t body = world->solved.items[count] = bodies[__builtin_ctzll(chosen)];
            world->row_of[body] = (int32_t)count;
        }
    }
    world->row_count = world->solved.count = count;
    if (!lay_out_rows(world, count + world->links.count + stage->joints.count,
                      world->model->has_damping, &solver->rows)) {
        return false;
    }
    Copying copying = {world, solver->rows, solver->step / 2.0, stage->duration};
    pool_run(world->pool, copy_in, &copying, count, COPYING_GRAIN);
    solver->model = world->model;
    solver->joints = world->joints;
    solver->contacts = world->contacts.items;
    solver->pairs = stage->near.pairs.items;
    solver->totals = world->record.totals.items;
    return true;
}

void fill_private_row(const World *world, const BodyRows *rows, int32_t row, int32_t body) {
    fill_row(rows, (size_t)row, &world->motion[body], (Packed){0}, (Packed){0});
    if (rows->decay) rows->decay[row] = (Row){1, 1, 1, 1};
}

int32_t add_private_row(World *world, const BodyRows *rows, int32_t body) {
    fill_private_row(world, rows, (int32_t)world->row_count, body);
    return (int32_t)world->row_count++;
}

size_t close_rows(World *world, const BodyRows *rows) {
    int32_t the_world = (int32_t)world->model->bodies.count - 1;
    if (world->row_count % 2) add_private_row(world, rows, the_world);
    return world->row_count / 2;
}

/* Speeds that die away would end as subnormal numbers, which some processors are slow at. */
static double unless_vanishing(float speed) { return fabsf(speed) < 1e-20F ? 0 : speed; }

static inline __attribute__((always_inline)) void judge_arrival(World *world, int32_t index,
                                                                const Motion *start,
                                                                const Motion *end,
                                                                double duration) {
    const Body *body = &world->model->bodies.items[index];
    Vec mean = vec_add_scaled(start->velocity, world->acceleration[index].linear, duration / 2);
    Vec stray = vec_add_scaled(vec_sub(end->position, start->position), mean, -duration);
    double distance = greater(fabs(stray.x), fabs(stray.y)), limit = SURPRISE * body->size;
    if (body->solids.count > 1)
        distance += body->radius * fabs(end->angle - start->angle - start->spin * duration);
    if (distance > limit) raise_alarm(world, index, distance > 2 * limit ? STRUCK : PRESSED);
    note_if_not_finite(world, end);
}

void check_arrival(World *world, int32_t index, double duration) {
    judge_arrival(world, index, &world->before[index], &world->motion[index], duration);
}

static void copy_out(void *context, size_t begin, size_t end) {
    const Copying copying = *(const Copying *)context;
    const int32_t *solved = copying.world->solved.items;
    Motion *motions = copying.world->motion, *before = copying.world->before;
    for (size_t row = begin; row < end; row++) {
        int32_t body = solved[row];
        const Motion *start = &before[body];
        before[body] = motions[body];
        Row velocity = copying.rows.velocity[row], travel = copying.rows.travel[row];
        Motion arrival = {vec_add(start->position, (Vec){travel.x, travel.y}),
                          start->angle + travel.z,
                          {unless_vanishing(velocity.x), unless_vanishing(velocity.y)},
                          unless_vanishing(velocity.z)};
        motions[body] = arrival;
        judge_arrival(copying.world, body, start, &arrival, copying.duration);
    }
}

void store_rows(World *world, const Stage *stage, const BodyRows *rows) {
    Copying copying = {.world = world, .rows = *rows, .duration = stage->duration};
    pool_run(world->pool, copy_out, &copying, world->solved.count, COPYING_GRAIN);
}
