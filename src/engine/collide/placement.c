/* Puts pieces in the world: the rows that the narrow phase gathers, and their bounds. */
#include "engine/collide/collide.h"
#include "engine/support/arithmetic.h"

/* Contacts are kept across a gap of this share of a piece's size. */
#define MARGIN 0.02F

enum { PLACING_GRAIN = 300, BLOCK = 64 };

typedef struct {
    World *world;
    const int32_t *pieces;
    double time, lookahead;
    float margin;
} Job;

/* What a body will do if nothing meets it. */
static inline Forecast forecast_of(const Motion *motion, const Acceleration *push,
                                   double lookahead) {
    float x = (float)motion->position.x, y = (float)motion->position.y;
    Vec mean = vec_add_scaled(motion->velocity, push->linear, lookahead / 2);
    double gain = (fabs(push->linear.x) + fabs(push->linear.y)) * lookahead + push->lurch;
    return (Forecast){x,
                      y,
                      (float)(motion->position.x - x),
                      (float)(motion->position.y - y),
                      (float)mean.x,
                      (float)mean.y,
                      (float)(motion->spin + push->angular * (lookahead / 2)),
                      wrapped_angle(motion->angle),
                      (float)(gain * lookahead)};
}

static void place_range(void *context, size_t begin, size_t end) {
    const Job job = *(const Job *)context;
    const World *world = job.world;
    const Model *model = world->model;
    Forecast forecasts[BLOCK];
    Placing placing = {
        model->solid_rows.items, NULL,      forecasts, world->placements, world->bounds,
        (float)job.lookahead,    job.margin};
    for (; begin < end; begin += BLOCK) {
        size_t count = end - begin < BLOCK ? end - begin : BLOCK;
        placing.pieces = job.pieces + begin;
        for (size_t i = 0; i < count; i++) {
            int32_t body = model->body_of_solid.items[placing.pieces[i]];
            if (is_dynamic(model, body)) {
                forecasts[i] =
                    forecast_of(&world->motion[body], &world->acceleration[body], job.lookahead);
            } else {
                Motion motion = motion_at(world, body, job.time);
                forecasts[i] = forecast_of(&motion, &(Acceleration){0}, job.lookahead);
            }
        }
        world->kernels->place(&placing, count);
    }
}

void place_pieces(World *world, const int32_t *pieces, size_t count, double time,
                  double lookahead) {
    Job job = {world, pieces, time, lookahead, lookahead > 0 ? MARGIN : 0};
    pool_run(world->pool, place_range, &job, count, PLACING_GRAIN);
}

void place_sleepers(World *world, const IndexArray *pieces) {
    place_range(&(Job){world, pieces->items, 0, 0, MARGIN}, 0, pieces->count);
}

/* Arms are measured from the piece's own centre: they stay short, and so exact, on a long terrain.
 */
static bool place_static(World *world, int32_t index, const Motion *motion) {
    const Piece *piece = &world->model->solids.items[index];
    Vec rotation = phys2d_direction(motion->angle);
    Vec center = vec_add(motion->position, vec_rotate(piece->center, rotation));
    float x = (float)center.x, y = (float)center.y;
    world->placements[index] = (Placement){.x = x,
                                           .y = y,
                                           .x_rest = (float)(center.x - x),
                                           .y_rest = (float)(center.y - y),
                                           .radius = (float)piece->radius,
                                           .cosine = (float)rotation.x,
                                           .sine = (float)rotation.y,
                                           .size = UNBOUNDED};
    Rounded posed = posed_piece(world->model, piece, motion->position, rotation);
    world->bounds[index] = world->padded[index] = world->was_padded[index] = bounds_of(&posed);
    return array_push(&world->entries, (Entry){world->bounds[index], index});
}

bool place_statics(World *world) {
    const Model *model = world->model;
    world->entries.count = 0;
    for (int32_t i = model->moving_solid_count; i < (int32_t)model->solids.count; i++) {
        int32_t body = model->body_of_solid.items[i];
        if (world->status[body].alive && !place_static(world, i, &world->motion[body]))
            return false;
    }
    return index_build(&world->statics, &model->solver, &world->entries);
}

bool list_pieces(const Model *model, int32_t body, IndexArray *pieces) {
    Span solids = model->bodies.items[body].solids;
    for (int32_t i = solids.first; i < solids.first + solids.count; i++) {
        if (!array_push(pieces, i)) return false;
    }
    return true;
}
