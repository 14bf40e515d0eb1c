/* Runs the narrow phase over a stage's pairs. */
#include "engine/collide/narrow_phase.h"
#include "engine/support/assert.h"

#include <string.h>

enum { CHUNK_GRAIN = 1 };

static bool cut_into_chunks(const PairArray *pairs, NarrowPhase *narrow) {
    narrow->chunks.count = 0;
    for (size_t first = 0, end; first < pairs->count; first = end) {
        PairClass shapes = pair_class(pairs->items[first].key);
        end = first + CHUNK_PAIRS < pairs->count ? first + CHUNK_PAIRS : pairs->count;
        while (pair_class(pairs->items[end - 1].key) != shapes) end--;
        Chunk chunk = {.shapes = shapes, .first = (int32_t)first, .count = (int32_t)(end - first)};
        if (!array_push(&narrow->chunks, chunk)) return false;
    }
    return true;
}

/* Class by class, since they differ in cost, and so that each thread keeps to the same bodies.
 * A class's contacts follow those before it: placed by pair, they would touch far more memory. */
static void collide_classes(const Env *env, CollideJob phase, size_t chunk_count) {
    const Chunk *end = phase.chunks + chunk_count;
    while (phase.chunks < end) {
        size_t count = 1;
        while (phase.chunks + count < end && phase.chunks[count].shapes == phase.chunks->shapes)
            count++;
        pool_run(env->pool, env->kernels->collide, &phase, count, CHUNK_GRAIN);
        phase.chunks += count;
        phase.written = phase.chunks[-1].first_kept + phase.chunks[-1].kept;
    }
}

bool find_contacts(const Env *env, const AwakeSet *awake, const Poses *poses, double lookahead,
                   Stage *stage, NarrowPhase *narrow, phys2d_statistics *statistics) {
    const PairArray *pairs = stage->pairs;
    narrow->contacts.count = narrow->links.count = 0;
    if (!cut_into_chunks(pairs, narrow) || !array_resize(&narrow->contacts, pairs->count) ||
        !array_reserve(&narrow->links, pairs->count)) {
        return false;
    }
    bool has_sleepers = stage->depth == 0 && awake->sleeper_count > 0;
    CollideJob phase = {.model = env->model,
                        .placements = poses->placements,
                        .bounds = poses->bounds,
                        .active = has_sleepers ? awake->active : NULL,
                        .pairs = pairs->items,
                        .pairs_end = pairs->count ? pairs->items + pairs->count : NULL,
                        .chunks = narrow->chunks.items,
                        .contacts = narrow->contacts.items,
                        .links = narrow->links.items,
                        .duration = (float)lookahead};
    if (narrow->chunks.count > 0) collide_classes(env, phase, narrow->chunks.count);
    for (size_t i = 0; i < narrow->chunks.count; i++) {
        const Chunk *chunk = &narrow->chunks.items[i];
        Link *to = narrow->links.items + narrow->links.count,
             *from = narrow->links.items + chunk->first_kept;
        ASSERT(to <= from && chunk->kept <= chunk->tested);
        if (to != from) memmove(to, from, (size_t)chunk->kept * sizeof(Link));
        narrow->links.count += (size_t)chunk->kept;
        statistics->pairs += (uint64_t)chunk->tested;
    }
    return true;
}

Vec contact_point(const Model *model, const Poses *poses, const Contact *contact, int point,
                  int32_t piece) {
    const Placement *placement = &poses->placements[piece];
    bool on_a = model->body_of_solid.items[piece] == contact->a;
    Vec normal = {contact->normal_x, contact->normal_y};
    double along = on_a ? contact->arm[point].a : contact->arm[point].b;
    double height = on_a ? -contact->lever_a : -contact->lever_b;
    Vec from_mass = vec_add_scaled(vec_scale(normal, height), vec_right(normal), along);
    Vec mass = vec_sub(placed_center(placement), (Vec){placement->offset_x, placement->offset_y});
    return vec_add(mass, from_mass);
}
