/* Triggers. Each is tested against the paths that bodies really took through the frame, so it sees
 * one that crossed it between two frames, and never one that was stopped short. */
#include "engine/report/report.h"

/* A path that only grazes a trigger by this share of its size may go unseen. */
#define GRAZE 1e-3

enum { MAX_ADVANCES = 256 };
/* Sorted in this order, so that the stronger finding of a pair's several pieces is kept. */
typedef enum { ENDS_INSIDE, CROSSED, MISSED } Visit;

static bool is_watching(const World *world) {
    return world->options.record && world->model->triggers.count > 0;
}

static bool add_waypoint(World *world, int32_t body, double time) {
    Motion motion = motion_at(world, body, time);
    return array_push(&world->record.waypoints,
                      (Waypoint){body, time, motion.angle, motion.position});
}

bool report_waypoints(World *world, const Stage *stage, double time) {
    for (size_t i = 0; is_watching(world) && i < stage->bodies.count; i++) {
        int32_t body = stage->bodies.items[i];
        if (time > 0 && world->plan[body] == PLAN_DEFER) continue;
        if (!add_waypoint(world, body, time)) return false;
    }
    return true;
}

/* Gives every body a path from the frame's start to its end. */
static bool assemble_paths(World *world) {
    const Model *model = world->model;
    Record *record = &world->record;
    for (int end = 0; end < 2; end++) {
        for (int32_t body = 0; body < (int32_t)model->bodies.count; body++) {
            if (!add_waypoint(world, body, end * model->dt)) return false;
        }
    }
    KeyedArray *order = &world->keys;
    if (!array_resize(order, record->waypoints.count)) return false;
    for (size_t i = 0; i < order->count; i++) {
        const Waypoint *point = &record->waypoints.items[i];
        int32_t tick = (int32_t)(point->time / model->dt * (1 << MAX_DEPTH) + 0.5);
        order->items[i] = (Keyed){key_of(point->body, tick), (int32_t)i};
    }
    if (!sort_keyed(order, &world->spare_keys)) return false;
    keep_unique(order); /* a noted waypoint comes before the one that stands in for it */
    if (!array_resize(&record->paths, order->count) ||
        !array_resize(&record->path_of, model->bodies.count)) {
        return false;
    }
    for (size_t i = 0; i < order->count; i++) {
        Waypoint point = record->paths.items[i] = record->waypoints.items[order->items[i].value];
        Span *path = &record->path_of.items[point.body];
        *path = key_low(order->items[i].key) == 0 ? (Span){(int32_t)i, 1}
                                                  : (Span){path->first, path->count + 1};
    }
    return true;
}

static const Waypoint *path_of(const World *world, const Piece *piece, const Waypoint **last) {
    Span path = world->record.path_of.items[piece->body];
    *last = &world->record.paths.items[path.first + path.count - 1];
    return &world->record.paths.items[path.first];
}

/* The piece at a time on the leg that begins at `from`. */
static Rounded posed_at(const World *world, const Piece *piece, const Waypoint *from, double time) {
    double share = (time - from->time) / (from[1].time - from->time);
    return posed_piece(world->model, piece, vec_mix(from->position, from[1].position, share),
                       phys2d_direction(from->angle + share * (from[1].angle - from->angle)));
}

static Bounds swept_bounds(const World *world, const Piece *piece) {
    Bounds bounds = EMPTY_BOUNDS;
    const Waypoint *last;
    for (const Waypoint *leg = path_of(world, piece, &last); leg < last; leg++) {
        Rounded from = posed_at(world, piece, leg, leg->time);
        Rounded to = posed_at(world, piece, leg, leg[1].time);
        double bulge = piece->reach * lesser(fabs(leg[1].angle - leg->angle), 2);
        Bounds both = bounds_union(bounds_of(&from), bounds_of(&to));
        bounds = bounds_union(bounds, bounds_grown(both, (float)bulge));
    }
    return bounds;
}

/* The fastest that any of the piece moves along a direction, on one leg. */
static double speed_along(const Piece *piece, const Waypoint *leg, Vec direction) {
    return (vec_dot(vec_sub(leg[1].position, leg->position), direction) +
            piece->reach * fabs(leg[1].angle - leg->angle)) /
           (leg[1].time - leg->time);
}

/* Conservative advancement, while both pieces stay on the same legs. */
static bool meet_on(const World *world, const Piece *const pieces[2],
                    const Waypoint *const legs[2]) {
    double time = greater(legs[0]->time, legs[1]->time);
    double end = lesser(legs[0][1].time, legs[1][1].time);
    double graze = GRAZE * lesser(pieces[0]->size, pieces[1]->size);
    for (int advance = 0; advance < MAX_ADVANCES && time < end; advance++) {
        Rounded a = posed_at(world, pieces[0], legs[0], time);
        Rounded b = posed_at(world, pieces[1], legs[1], time);
        Separation gap = rounded_separation(&a, &b);
        if (gap.distance < 0) return true;
        double closing = speed_along(pieces[0], legs[0], gap.normal) +
                         speed_along(pieces[1], legs[1], vec_scale(gap.normal, -1));
        if (closing <= 0) return false;
        time += (gap.distance + graze) / closing;
    }
    return false;
}

static Visit visit_of(const World *world, const Piece *trigger, const Piece *visitor) {
    const Piece *const pieces[2] = {trigger, visitor};
    const Waypoint *last[2];
    const Waypoint *legs[2] = {path_of(world, trigger, &last[0]),
                               path_of(world, visitor, &last[1])};
    Rounded a = posed_at(world, trigger, last[0] - 1, last[0]->time);
    Rounded b = posed_at(world, visitor, last[1] - 1, last[1]->time);
    if (rounded_separation(&a, &b).distance < 0) return ENDS_INSIDE;
    while (legs[0] < last[0] && legs[1] < last[1]) {
        if (meet_on(world, pieces, legs)) return CROSSED;
        legs[legs[1][1].time < legs[0][1].time]++;
    }
    return MISSED;
}

static bool index_visitors(World *world) {
    const Model *model = world->model;
    world->entries.count = 0;
    for (int32_t i = 0; i < model->moving_solid_count; i++) {
        const Piece *piece = &model->solids.items[i];
        if (world->status[piece->body].alive &&
            !array_push(&world->entries, (Entry){swept_bounds(world, piece), i})) {
            return false;
        }
    }
    return index_build(&world->record.visitors, &model->solver, &world->entries);
}

/* Keys are the trigger's body, then the visitor's and the Visit. */
static bool find_visits(World *world, const Piece *trigger) {
    const Model *model = world->model;
    world->hits.count = 0;
    Bounds box = swept_bounds(world, trigger);
    if (!index_query(&world->record.visitors, &box, &world->hits)) {
        return false;
    }
    for (size_t i = 0; i < world->hits.count; i++) {
        const Piece *visitor = &model->solids.items[world->hits.items[i]];
        if (visitor->body == trigger->body || !pieces_collide(model, trigger, visitor)) continue;
        Visit visit = visit_of(world, trigger, visitor);
        uint64_t key = key_of(source_of(world, trigger->body), source_of(world, visitor->body));
        if (visit != MISSED &&
            !array_push(&world->record.found, (Keyed){2 * key + visit, (int32_t)visit})) {
            return false;
        }
    }
    return true;
}

static bool report_visits(World *world) {
    KeyedArray *found = &world->record.found, *inside = &world->record.inside;
    if (!sort_keyed(found, &world->spare_keys)) return false;
    for (size_t i = 0; i < found->count; i++) found->items[i].key /= 2;
    keep_unique(found);
    bool done = true;
    for (size_t i = 0; i < inside->count; i++) {
        uint64_t key = inside->items[i].key;
        if (!has_key(found, key)) done &= report_event(world, PHYS2D_TRIGGER_EXIT, key);
    }
    for (size_t i = 0; i < found->count; i++) {
        Keyed visit = found->items[i];
        if (!has_key(inside, visit.key))
            done &= report_event(world, PHYS2D_TRIGGER_ENTER, visit.key);
        if (visit.value == CROSSED) done &= report_event(world, PHYS2D_TRIGGER_EXIT, visit.key);
    }
    inside->count = 0;
    for (size_t i = 0; i < found->count; i++) {
        if (found->items[i].value == ENDS_INSIDE) done &= array_push(inside, found->items[i]);
    }
    return done;
}

bool watch_triggers(World *world) {
    const Model *model = world->model;
    if (!is_watching(world)) return true;
    if (!assemble_paths(world) || !index_visitors(world)) return false;
    world->record.found.count = 0;
    for (size_t i = 0; i < model->triggers.count; i++) {
        const Piece *trigger = &model->triggers.items[i];
        if (world->status[trigger->body].alive && !find_visits(world, trigger)) return false;
    }
    return report_visits(world);
}
