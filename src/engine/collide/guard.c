/* The safety net against tunnelling. Contacts foresee where bodies were going; one that was struck
 * or crushed during the stage may have gone somewhere else. The centre of each of its pieces is
 * traced along its real path, and put back if that led through something.
 *
 * Only positions change: the next stage finds the contact. The cost is a search for each body that
 * was surprised, or pressed against something that cannot be pushed. */
#include "engine/collide/collide.h"

/* As a share of the piece's size. */
#define SKIN 0.1 /* a centre is stopped this far outside */

enum { MAX_TRACE_ROUNDS = 16 };

typedef struct {
    Vec position, rotation;
} Frame;

typedef struct {
    const Piece *piece;
    Frame start, end;
} Sweep;

static Vec center_in(const Piece *piece, Frame frame) {
    return vec_add(frame.position, vec_rotate(piece->center, frame.rotation));
}

static Sweep sweep_of(const World *world, const Stage *stage, int32_t index) {
    const Piece *piece = &world->model->solids.items[index];
    int32_t body = piece->body;
    Motion start =
        is_dynamic(world->model, body) ? world->before[body] : motion_at(world, body, stage->start);
    Motion end = motion_at(world, body, stage->start + stage->duration);
    Sweep sweep = {piece, {start.position, {1, 0}}, {end.position, {1, 0}}};
    if (piece->reach > 0) {
        sweep.start.rotation = phys2d_direction(start.angle);
        sweep.end.rotation =
            end.angle == start.angle ? sweep.start.rotation : phys2d_direction(end.angle);
    }
    return sweep;
}

/* Of a point in the piece's own frame. */
static Separation separation_from(const Model *model, const Piece *piece, Vec point) {
    const Row *rows = &model->hull_rows.items[(size_t)piece->hull * HULL_ROWS];
    Separation best = {-INFINITY, {0, 1}};
    int edge = 0;
    for (int i = 0; i < piece->vertex_count; i++) {
        Vec normal = {rows[i].z, rows[i].w};
        double distance = vec_dot(normal, vec_sub(point, (Vec){rows[i].x, rows[i].y}));
        if (distance > best.distance) best = (Separation){distance, normal}, edge = i;
    }
    Vec from_first = vec_sub(point, (Vec){rows[edge].x, rows[edge].y});
    Vec from_second = vec_sub(point, (Vec){rows[edge + 1].x, rows[edge + 1].y});
    bool before = vec_cross(best.normal, from_first) <= 0;
    if (before || vec_cross(best.normal, from_second) > 0) {
        Vec from_corner = before ? from_first : from_second;
        best = (Separation){vec_length(from_corner), vec_unit(from_corner)};
    }
    best.distance -= piece->radius;
    return best;
}

typedef struct {
    Vec stop, end; /* in the obstacle's frame */
    Vec normal;
    double depth; /* how far along the normal the end must go to be clear */
} Crossing;

/* Whether the mover's centre enters the obstacle, and if so where it should have stopped. Distance
 * from a convex shape is convex along a line, so Newton's steps never overshoot. */
static bool trace(const Model *model, const Sweep *mover, const Sweep *obstacle,
                  Crossing *crossing) {
    const Piece *piece = obstacle->piece;
    Vec from = vec_sub(center_in(mover->piece, mover->start), center_in(piece, obstacle->start));
    Vec to = vec_sub(center_in(mover->piece, mover->end), center_in(piece, obstacle->end));
    from = vec_unrotate(from, obstacle->start.rotation);
    to = vec_unrotate(to, obstacle->end.rotation);
    double skin = SKIN * mover->piece->size, clearance = skin, share = 0;
    for (int round = 0; round < MAX_TRACE_ROUNDS; round++) {
        Separation gap = separation_from(model, piece, vec_mix(from, to, share));
        double closing = vec_dot(gap.normal, vec_sub(from, to));
        if ((round == 0 && gap.distance <= 0) || closing <= 0) return false;
        if (round == 0) clearance = clamp(gap.distance, 0.1 * skin, skin);
        share += gap.distance / closing;
        if (share > 1) return false;
        if (gap.distance < 0.1 * skin) {
            Vec stop = vec_mix(from, to, greater(share - clearance / closing, 0));
            double depth = clearance + (1 - share) * closing;
            *crossing = (Crossing){stop, to, gap.normal, depth};
            return true;
        }
    }
    return false;
}

static void shift_body(World *world, Sweep *sweep, Vec shift) {
    int32_t body = sweep->piece->body;
    sweep->end.position = world->motion[body].position =
        vec_add(world->motion[body].position, shift);
    raise_alarm(world, body, PRESSED);
    world->statistics.rescues++;
    if (body == world->watched) world->ledger.rescues++;
}

/* Between two dynamic bodies, mere depth is the solver's business: only a centre that would be
 * pushed out of the far side is brought back, and both move so that their centre of mass stays. */
static void rescue(World *world, Sweep *mover, Sweep *obstacle, bool slide) {
    const Model *model = world->model;
    Crossing crossing;
    if (!trace(model, mover, obstacle, &crossing)) return;
    Vec back = vec_sub(crossing.stop, crossing.end);
    if (slide) back = vec_scale(crossing.normal, crossing.depth);
    Vec shift = vec_rotate(back, obstacle->end.rotation);
    double own = model->bodies.items[mover->piece->body].inverse_mass;
    double other = model->bodies.items[obstacle->piece->body].inverse_mass;
    if (other > 0) {
        Vec way_out = separation_from(model, obstacle->piece, crossing.end).normal;
        if (vec_dot(way_out, crossing.normal) > -0.5) return;
        shift_body(world, obstacle, vec_scale(shift, -other / (own + other)));
    }
    shift_body(world, mover, vec_scale(shift, own / (own + other)));
}

/* The pieces in a box, in order, whatever the broad phase and its padding. */
static bool search(World *world, const Stage *stage, bool statics, Bounds box) {
    KeyedArray *found = &world->keys;
    world->hits.count = found->count = 0;
    if (!(statics ? index_query(&world->statics, &box, &world->hits)
                  : search_near(&stage->near, &box, &world->hits)))
        return false;
    for (size_t i = 0; i < world->hits.count; i++) {
        int32_t piece = world->hits.items[i];
        if (bounds_overlap(&world->bounds[piece], &box) &&
            !array_push(found, (Keyed){(uint64_t)piece, piece})) {
            return false;
        }
    }
    if (!sort_keyed(found, &world->spare_keys)) return false;
    keep_unique(found);
    return true;
}

static bool guard_piece(World *world, const Stage *stage, int32_t index, phys2d_body_type against,
                        bool slide) {
    const Model *model = world->model;
    Sweep own = sweep_of(world, stage, index);
    double reach = against == PHYS2D_DYNAMIC ? own.piece->extent + own.piece->radius : 0;
    Bounds box = bounds_union(bounds_around(center_in(own.piece, own.start), reach),
                              bounds_around(center_in(own.piece, own.end), reach));
    if (!search(world, stage, against == PHYS2D_STATIC, box)) {
        return false;
    }
    for (size_t i = 0; i < world->keys.count; i++) {
        const Piece *piece = &model->solids.items[world->keys.items[i].value];
        bool dynamic = is_dynamic(model, piece->body);
        if (dynamic != (against == PHYS2D_DYNAMIC) || !may_collide(world, own.piece, piece))
            continue;
        if (dynamic && (!is_awake(world, piece->body) || world->plan[piece->body] == PLAN_DEFER)) {
            continue;
        }
        Sweep other = sweep_of(world, stage, world->keys.items[i].value);
        rescue(world, &own, &other, slide);
        if (dynamic) rescue(world, &other, &own, slide);
    }
    return true;
}

static bool guard_body(World *world, const Stage *stage, int32_t body, phys2d_body_type against) {
    Span solids = world->model->bodies.items[body].solids;
    for (int32_t i = solids.first; i < solids.first + solids.count; i++) {
        uint64_t rescues = world->statistics.rescues;
        if (!guard_piece(world, stage, i, against, true)) return false;
        /* Sliding along one wall may have led through another: then it only goes back. */
        bool again = against == PHYS2D_STATIC && world->statistics.rescues > rescues;
        if (again && !guard_piece(world, stage, i, against, false)) return false;
    }
    return true;
}

bool guard_stage(World *world, const Stage *stage) {
    bool any = false;
    for (size_t i = 0; i < stage->bodies.count; i++) {
        int32_t body = stage->bodies.items[i];
        if (world->alarm[body] == CALM) continue;
        if (world->plan[body] == PLAN_DEFER) world->alarm[body] = CALM;
        any = true;
        if (world->alarm[body] == STRUCK && !guard_body(world, stage, body, PHYS2D_DYNAMIC))
            return false;
    }
    /* What cannot be pushed has the last word. */
    for (size_t i = 0; any && i < stage->bodies.count; i++) {
        int32_t body = stage->bodies.items[i];
        if (world->alarm[body] == CALM) continue;
        if ((world->kinematics.count > 0 && !guard_body(world, stage, body, PHYS2D_KINEMATIC)) ||
            !guard_body(world, stage, body, PHYS2D_STATIC)) {
            return false;
        }
        world->alarm[body] = CALM;
    }
    return true;
}
