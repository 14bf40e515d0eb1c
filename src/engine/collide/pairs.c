/* Keeps a stage's list of near pairs up to date. */
#include "engine/collide/collide.h"
#include "engine/support/error.h"

/* Padding: a share of the piece's size all round, and so many stages of its motion ahead. */
#define PADDING 0.1F
#define STAGES_AHEAD 3.0F

bool cover_body(const World *world, PairList *list, int32_t body) {
    Span solids = world->model->bodies.items[body].solids;
    for (int32_t i = solids.first; i < solids.first + solids.count; i++) {
        if (!array_push(&list->padded, (Entry){EMPTY_BOUNDS, i})) return false;
    }
    return true;
}

static bool joined_apart(const World *world, int32_t a, int32_t b) {
    const KeyedArray *joints = &world->model->joints_by_bodies;
    uint64_t key = unordered_key(a, b);
    for (size_t i = lower_bound(joints, key); i < joints->count && joints->items[i].key == key;
         i++) {
        int32_t joint = joints->items[i].value;
        if (world->joints[joint].report.active && !world->model->joints.items[joint].collide) {
            return true;
        }
    }
    return false;
}

bool may_collide(const World *world, const Piece *a, const Piece *b) {
    const Model *model = world->model;
    return a->body != b->body && is_dynamic(model, lower_of(a->body, b->body)) &&
           pieces_collide(model, a, b) &&
           (model->joints.count == 0 || !joined_apart(world, a->body, b->body));
}

static bool is_special(const phys2d_material *material) {
    return material->rolling_resistance > 0 || material->surface_speed != 0;
}

/* The larger piece comes first, since the narrow phase is most exact near the second. */
static uint64_t key_for(const Model *model, int32_t one, int32_t other) {
    int32_t low = lower_of(one, other), high = higher_of(one, other);
    const Piece *first = &model->solids.items[low], *second = &model->solids.items[high];
    int polygons = (first->vertex_count > 1) + (second->vertex_count > 1);
    int large = (polygons == 2) & ((first->vertex_count > 4) | (second->vertex_count > 4));
    bool swap = second->extent > first->extent;
    bool special = model->has_special_surfaces && (is_special(material_of(model, first)) ||
                                                   is_special(material_of(model, second)));
    return pair_key((PairClass)(polygons + large), swap ? high : low, swap ? low : high, special);
}

static Pair new_pair(const Model *model, uint64_t key) {
    const phys2d_material *a = material_of(model, &model->solids.items[pair_a(key)]);
    const phys2d_material *b = material_of(model, &model->solids.items[pair_b(key)]);
    return (Pair){
        .key = key,
        .friction = (float)phys2d_combine_values(model->combine_friction, a->friction, b->friction),
        .restitution = (float)phys2d_combine_values(model->combine_restitution, a->restitution,
                                                    b->restitution)};
}

static bool holds(const Bounds *outer, const Bounds *inner) {
    return (outer->min_x <= inner->min_x) & (outer->min_y <= inner->min_y) &
           (outer->max_x >= inner->max_x) & (outer->max_y >= inner->max_y);
}

static Bounds padded_bounds(const World *world, int32_t piece, float lookahead) {
    const Placement *placement = &world->placements[piece];
    float size = world->model->solids.items[piece].size;
    float ahead_x = placement->velocity_x * (STAGES_AHEAD * lookahead);
    float ahead_y = placement->velocity_y * (STAGES_AHEAD * lookahead);
    /* A fast piece would only collect pairs that it will never meet. */
    float shrink = lesser_float(1, size / (fabsf(ahead_x) + fabsf(ahead_y) + 1e-30F));
    Bounds bounds = bounds_grown(world->bounds[piece], PADDING * size);
    return (Bounds){bounds.min_x + lesser_float(shrink * ahead_x, 0),
                    bounds.min_y + lesser_float(shrink * ahead_y, 0),
                    bounds.max_x + greater_float(shrink * ahead_x, 0),
                    bounds.max_y + greater_float(shrink * ahead_y, 0)};
}

/* Pads afresh each piece that has left its padding, marks it, and lists it in `entries`. */
static bool find_strays(World *world, PairList *list, float lookahead) {
    EntryArray *strays = &world->entries;
    strays->count = 0;
    if (!array_reserve(strays, list->padded.count)) return false;
    for (size_t i = 0; i < list->padded.count; i++) {
        Entry *entry = &list->padded.items[i];
        if (!list->stale && holds(&entry->bounds, &world->bounds[entry->piece])) continue;
        entry->bounds = padded_bounds(world, entry->piece, lookahead);
        world->marked[entry->piece] = true;
        strays->items[strays->count++] = *entry;
    }
    return true;
}

static bool within_limit(World *world, size_t pairs) {
    return pairs <= PHYS2D_MAX_PAIRS_BASE +
                        PHYS2D_MAX_PAIRS_PER_SHAPE * (uint64_t)world->model->solids.count ||
           refuse(&world->error, PHYS2D_TOO_MANY_PAIRS, NULL,
                  "too many pairs of shapes are near each other");
}

static bool search_around(World *world, const PairList *list, Entry stray) {
    const Model *model = world->model;
    IndexArray *hits = &world->hits;
    KeyedArray *found = &world->keys;
    hits->count = 0;
    if (!index_query(&list->index, stray.bounds, hits) ||
        !index_query(&world->statics, stray.bounds, hits) ||
        !array_reserve(found, found->count + hits->count)) {
        return false;
    }
    size_t count = 0;
    for (size_t i = 0; i < hits->count; i++) {
        int32_t other = hits->items[count] = hits->items[i];
        count += !(world->marked[other] & (other <= stray.piece)); /* it has had its own turn */
    }
    const Piece *piece = &model->solids.items[stray.piece];
    for (size_t i = 0; i < count; i++) {
        if (!may_collide(world, piece, &model->solids.items[hits->items[i]])) continue;
        found->items[found->count++] = (Keyed){key_for(model, stray.piece, hits->items[i]), 0};
    }
    if (within_limit(world, found->count)) return true;
    world->error.body = model->details.items[piece->body].source;
    return false;
}

/* Old pairs of marked pieces stay only if they were found again; they keep their forces. */
static bool merge_found(World *world, PairList *list) {
    const Keyed *found = world->keys.items;
    size_t found_count = world->keys.count, next = 0, count = 0;
    world->spare_pairs.count = 0;
    if (!array_reserve(&world->spare_pairs, list->pairs.count + found_count + 1)) return false;
    Pair *merged = world->spare_pairs.items;
    for (size_t i = 0; i < list->pairs.count; i++) {
        uint64_t key = list->pairs.items[i].key;
        while (next < found_count && found[next].key < key) {
            merged[count++] = new_pair(world->model, found[next++].key);
        }
        bool again = next < found_count && found[next].key == key;
        int searched = list->stale + world->marked[pair_a(key)] + world->marked[pair_b(key)];
        merged[count] = list->pairs.items[i];
        count += again | !searched;
        next += again;
    }
    while (next < found_count) merged[count++] = new_pair(world->model, found[next++].key);
    PairArray old = list->pairs;
    list->pairs = world->spare_pairs;
    list->pairs.count = count;
    world->spare_pairs = old;
    return within_limit(world, count);
}

bool update_pairs(World *world, PairList *list, double lookahead) {
    const EntryArray *strays = &world->entries;
    if (!find_strays(world, list, (float)lookahead)) return false;
    if (strays->count == 0 && !list->stale) return true;
    if (!index_build(&list->index, &world->model->solver, &list->padded)) return false;
    world->keys.count = 0;
    for (size_t i = 0; i < strays->count; i++) {
        if (!search_around(world, list, strays->items[i])) return false;
    }
    if (!sort_keyed(&world->keys, &world->spare_keys)) return false;
    keep_unique(&world->keys);
    if (!merge_found(world, list)) return false;
    for (size_t i = 0; i < strays->count; i++) world->marked[strays->items[i].piece] = false;
    list->stale = false;
    return true;
}
