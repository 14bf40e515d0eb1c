/* Puts pieces in the world: the rows that the narrow phase gathers, and swept bounds. */
#include "engine/collide/collide.h"

/* Contacts are kept across a gap of this share of a piece's size. */
#define MARGIN 0.02F
/* A moving piece may be stopped, or follow one that is: it looks as far as it moves, up to this. */
#define SPEED_MARGIN 0.25F

enum { PLACING_GRAIN = 200 };

/* What a body will do if nothing meets it. */
typedef struct {
    float velocity_x, velocity_y, spin;
    float lookahead;
    float fall; /* how far forces can move it from rest */
} Forecast;

static inline void place_piece(World *world, int32_t index, Vec position, Vec rotation,
                               Forecast forecast, float inverse_mass) {
    const Piece *piece = &world->model->solids.items[index];
    Vec offset = vec_rotate(piece->center, rotation), center = vec_add(position, offset);
    float x = (float)center.x, y = (float)center.y, radius = (float)piece->radius;
    float cosine = (float)rotation.x, sine = (float)rotation.y;
    float sweep_x = forecast.velocity_x * forecast.lookahead;
    float sweep_y = forecast.velocity_y * forecast.lookahead;
    float margin = 0;
    if (inverse_mass > 0 && forecast.lookahead > 0) {
        float travel = greater_float(fabsf(sweep_x), fabsf(sweep_y));
        margin =
            MARGIN * piece->size + forecast.fall + lesser_float(travel, SPEED_MARGIN * piece->size);
    }
    world->placements[index] = (Placement){x,
                                           y,
                                           (float)(center.x - x),
                                           (float)(center.y - y),
                                           forecast.velocity_x,
                                           forecast.velocity_y,
                                           forecast.spin,
                                           radius,
                                           cosine,
                                           sine,
                                           (float)offset.x,
                                           (float)offset.y,
                                           inverse_mass > 0 ? piece->size : UNBOUNDED,
                                           piece->reach,
                                           margin,
                                           inverse_mass};

    float swing = piece->reach * lesser_float(fabsf(forecast.spin) * forecast.lookahead, 2);
    float pad = radius + margin + swing + 3e-7F * (fabsf(x) + fabsf(y) + piece->extent + radius);
    float half_x = fabsf(cosine) * piece->half_x + fabsf(sine) * piece->half_y;
    float half_y = fabsf(sine) * piece->half_x + fabsf(cosine) * piece->half_y;
    half_x = lesser_float(half_x, piece->extent) + pad;
    half_y = lesser_float(half_y, piece->extent) + pad;
    world->bounds[index] = (Bounds){
        x + (lesser_float(sweep_x, 0) - half_x), y + (lesser_float(sweep_y, 0) - half_y),
        x + (greater_float(sweep_x, 0) + half_x), y + (greater_float(sweep_y, 0) + half_y)};
}

static inline void place_body(World *world, int32_t index, const Motion *motion, Acceleration push,
                              double lookahead) {
    const Body *body = &world->model->bodies.items[index];
    Vec rotation = body->oriented ? phys2d_direction(motion->angle) : (Vec){1, 0};
    Vec mean = vec_add_scaled(motion->velocity, push.linear, lookahead / 2);
    Forecast forecast = {
        (float)mean.x, (float)mean.y, (float)(motion->spin + push.angular * (lookahead / 2)),
        (float)lookahead,
        (float)(((fabs(push.linear.x) + fabs(push.linear.y)) * lookahead + push.lurch) * lookahead)};
    world->rotation[index] = rotation;
    for (int32_t i = body->solids.first; i < body->solids.first + body->solids.count; i++) {
        place_piece(world, i, motion->position, rotation, forecast, body->inverse_mass);
    }
}

typedef struct {
    World *world;
    const int32_t *bodies;
    double lookahead;
} Placing;

static void place_dynamic(void *context, size_t begin, size_t end) {
    const Placing placing = *(const Placing *)context;
    World *world = placing.world;
    for (size_t i = begin; i < end; i++) {
        int32_t body = placing.bodies[i];
        place_body(world, body, &world->motion[body], world->acceleration[body], placing.lookahead);
    }
}

void place_stage(World *world, const Stage *stage, double time, double lookahead) {
    Placing placing = {world, stage->bodies.items, lookahead};
    pool_run(world->pool, place_dynamic, &placing, stage->bodies.count, PLACING_GRAIN);
    for (size_t i = 0; i < world->kinematics.count; i++) {
        int32_t body = world->kinematics.items[i];
        Motion motion = motion_at(world, body, time);
        place_body(world, body, &motion, (Acceleration){0}, lookahead);
    }
}

void place_still_body(World *world, int32_t body) {
    Motion still = {.position = world->motion[body].position, .angle = world->motion[body].angle};
    place_body(world, body, &still, (Acceleration){0}, 0);
}

bool place_statics(World *world) {
    const Model *model = world->model;
    world->entries.count = 0;
    for (int32_t body = model->moving_count; body < (int32_t)model->bodies.count; body++) {
        if (!world->status[body].alive) continue;
        place_still_body(world, body);
        Span solids = model->bodies.items[body].solids;
        for (int32_t i = solids.first; i < solids.first + solids.count; i++) {
            /* Arms from the piece's own centre stay short, and so exact, on a long terrain. */
            world->placements[i].offset_x = world->placements[i].offset_y = 0;
            Rounded posed = posed_piece(model, &model->solids.items[i],
                                        world->motion[body].position, world->rotation[body]);
            world->bounds[i] = bounds_of(&posed);
            if (!array_push(&world->entries, (Entry){world->bounds[i], i})) return false;
        }
    }
    return index_build(&world->statics, &model->solver, &world->entries);
}
