/* Speed: an island in which things meet too fast for one stage is given two stages of half the
 * length, each with its own collision detection, and so on down. That is what makes ricochets, fast
 * paddles and chains of blows come out right.
 *
 * Each halving doubles the cost of those bodies alone. A large island must be that much faster to
 * earn one, and otherwise relies on its contacts' foresight and on the guard. */
#include "engine/collide/collide.h"
#include "engine/collide/pair_list.h"
#include "engine/dynamics/dynamics.h"

/* An island of up to this many bodies gets every halving that it asks for. */
#define FREELY_SPLIT_BODIES 128.0F
/* What is struck can fly off at up to twice the speed of the blow. */
#define REACH_PER_HASTE (2 * STAGE_TRAVEL)

static bool earns_split(float haste, int32_t bodies) {
    return haste > greater_float(1, (float)bodies / FREELY_SPLIT_BODIES);
}

/* A body that a fast one could reach by rebounding must go through the same stages. */
static bool gather_escorts(World *world, const Stage *stage, int32_t piece, float reach) {
    const Model *model = world->model;
    Bounds box = bounds_grown(world->bounds[piece], reach);
    world->hits.count = 0;
    if (!search_near(&stage->near, &box, &world->hits)) return false;
    const Piece *own = &model->solids.items[piece];
    for (size_t i = 0; i < world->hits.count; i++) {
        const Piece *other = &model->solids.items[world->hits.items[i]];
        if (!is_dynamic(model, other->body) || !pieces_collide(model, own, other) ||
            !bounds_overlap(&world->bounds[world->hits.items[i]], &box)) {
            continue;
        }
        mark_to_wake(world, other->body);
        if (is_awake(world, other->body))
            unite(world->party_of, world->island_of[own->body], world->island_of[other->body]);
    }
    return true;
}

/* Each piece searches once, for the fastest of its contacts. */
static bool list_fast_pieces(World *world, const Stage *stage) {
    KeyedArray *fast = &world->keys;
    fast->count = 0;
    for (size_t i = 0; i < world->links.count; i++) {
        const Link *link = &world->links.items[i];
        if (!(link->haste > 1) ||
            !earns_split(link->haste, island_with(world, lower_of(link->a, link->b))->bodies))
            continue;
        const Contact *contact = &world->contacts.items[link->item];
        uint64_t key = stage->near.pairs.items[contact->pair].key;
        int32_t slowness = INT32_MAX - (int32_t)lesser_float(16 * contact->haste, 1e9F);
        for (int side = 0; side < 2; side++) {
            int32_t piece = side ? pair_b(key) : pair_a(key);
            if (piece < world->model->dynamic_solid_count &&
                !array_push(fast, (Keyed){key_of(piece, slowness), link->item})) {
                return false;
            }
        }
    }
    return sort_keyed(fast, &world->spare_keys);
}

static bool form_parties(World *world, const Stage *stage) {
    for (int32_t i = 0; i < world->island_count; i++) world->party_of[i] = i;
    if (!list_fast_pieces(world, stage)) return false;
    for (size_t i = 0; i < world->keys.count; i++) {
        int32_t piece = key_high(world->keys.items[i].key);
        if (i > 0 && piece == key_high(world->keys.items[i - 1].key)) continue;
        const Contact *contact = &world->contacts.items[world->keys.items[i].value];
        if (!gather_escorts(world, stage, piece,
                            REACH_PER_HASTE * contact->haste * contact->size)) {
            return false;
        }
    }
    return true;
}

/* A party is judged like an island. Its totals are kept in its first island, for the while. */
static bool judge_parties(World *world) {
    int32_t *party_bodies = world->row_of, *party_of = world->party_of;
    Island *islands = world->islands;
    for (int32_t i = 0; i < world->island_count; i++) {
        party_bodies[i] = islands[i].bodies;
        if (party_of[i] == i) continue;
        int32_t first = party_of[i] = party_of[party_of[i]];
        party_bodies[first] += islands[i].bodies;
        islands[first].haste = greater_float(islands[i].haste, islands[first].haste);
    }
    bool any = false;
    for (int32_t i = 0; i < world->island_count; i++) {
        float haste = islands[party_of[i]].haste;
        if (!(haste > 1) || !earns_split(haste, party_bodies[party_of[i]])) continue;
        islands[i].plan = PLAN_DEFER;
        any = true;
    }
    return any;
}

bool choose_deferred(World *world, const Stage *stage, bool *any) {
    bool asked = *any = false;
    for (int32_t i = 0; i < world->island_count; i++) {
        const Island *island = &world->islands[i];
        if (!(island->haste > 1)) continue;
        bool earned = earns_split(island->haste, island->bodies);
        world->statistics.rationed_islands += !earned;
        world->statistics.stage_bound_hits += earned && stage->depth == MAX_DEPTH;
        asked |= earned;
    }
    if (!asked || stage->depth == MAX_DEPTH) return true;
    if (!form_parties(world, stage)) return false;
    *any = judge_parties(world);
    return true;
}

static bool is_deferred(const World *world, int32_t a, int32_t b) {
    return world->plan[lower_of(a, b)] == PLAN_DEFER;
}

static bool hand_down_forces(World *world, Stage *stage, Stage *below) {
    below->near.pairs.count = 0;
    for (size_t i = 0; i < world->links.count; i++) {
        const Link *link = &world->links.items[i];
        if (!is_deferred(world, link->a, link->b)) continue;
        Pair *pair = &stage->near.pairs.items[world->contacts.items[link->item].pair];
        if (!array_push(&below->near.pairs, *pair)) {
            return false;
        }
        pair->forces = (ContactForces){0};
    }
    below->joints.count = 0;
    for (size_t i = 0; i < stage->joints.count; i++) {
        const Link *joint = &stage->joints.items[i];
        if (is_deferred(world, joint->a, joint->b) && !array_push(&below->joints, *joint)) {
            return false;
        }
    }
    return true;
}

bool hand_down(World *world, Stage *stage, Stage *below) {
    below->depth = stage->depth + 1;
    below->duration = stage->duration / 2;
    below->bodies.count = below->pieces.count = 0;
    for (size_t i = 0; i < stage->bodies.count; i++) {
        int32_t body = stage->bodies.items[i];
        if (world->plan[body] == PLAN_DEFER && !(array_push(&below->bodies, body) &&
                                                 list_pieces(world->model, body, &below->pieces))) {
            return false;
        }
    }
    for (size_t i = 0; i < world->kinematics.count; i++) {
        if (!list_pieces(world->model, world->kinematics.items[i], &below->pieces)) return false;
    }
    world->statistics.extra_stages += below->bodies.count;
    return hand_down_forces(world, stage, below);
}

bool take_back(World *world, Stage *stage, const Stage *below) {
    const PairArray *pairs = &below->near.pairs;
    KeyedArray *loaded = &world->keys;
    loaded->count = 0;
    for (size_t i = 0; i < pairs->count; i++) {
        const Pair *pair = &pairs->items[i];
        if (normal_force(&pair->forces) > 0 && !array_push(loaded, (Keyed){pair->key, 0}))
            return false;
    }
    if (!admit_pairs(world->model, &stage->near.pairs, loaded)) return false;
    for (size_t i = 0, taken = 0; taken < loaded->count; i++) {
        if (pairs->items[i].key != loaded->items[taken].key) continue;
        stage->near.pairs.items[loaded->items[taken++].value] = pairs->items[i];
    }
    return true;
}
