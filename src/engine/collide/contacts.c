/* Runs the narrow phase over a stage's pairs. */
#include "engine/collide/collide.h"

#include <string.h>

enum { CHUNK_GRAIN = 1 };

static bool cut_into_chunks(World *world, const PairArray *pairs) {
    world->chunks.count = 0;
    for (size_t first = 0, end; first < pairs->count; first = end) {
        PairClass shapes = pair_class(pairs->items[first].key);
        end = first + CHUNK_PAIRS < pairs->count ? first + CHUNK_PAIRS : pairs->count;
        while (pair_class(pairs->items[end - 1].key) != shapes) end--;
        Chunk chunk = {.shapes = shapes, .first = (int32_t)first, .count = (int32_t)(end - first)};
        if (!array_push(&world->chunks, chunk)) return false;
    }
    return true;
}

/* Class by class, since they differ in cost, and so that each thread keeps to the same bodies. */
static void collide_classes(World *world, NarrowPhase phase) {
    const Chunk *end = phase.chunks + world->chunks.count;
    while (phase.chunks < end) {
        size_t count = 1;
        while (phase.chunks + count < end && phase.chunks[count].shapes == phase.chunks->shapes)
            count++;
        pool_run(world->pool, world->kernels->collide, &phase, count, CHUNK_GRAIN);
        phase.chunks += count;
    }
}

bool find_contacts(World *world, Stage *stage, double lookahead) {
    const PairArray *pairs = &stage->near.pairs;
    world->contacts.count = world->links.count = 0;
    if (!cut_into_chunks(world, pairs) || !array_resize(&world->contacts, pairs->count) ||
        !array_reserve(&world->links, pairs->count)) {
        return false;
    }
    bool has_sleepers = stage->depth == 0 && world->sleeper_count > 0;
    NarrowPhase phase = {.model = world->model,
                         .placements = world->placements,
                         .bounds = world->bounds,
                         .stirring = has_sleepers ? world->stirring : NULL,
                         .pairs = pairs->items,
                         .pairs_end = pairs->count ? pairs->items + pairs->count : NULL,
                         .chunks = world->chunks.items,
                         .contacts = world->contacts.items,
                         .links = world->links.items,
                         .duration = (float)lookahead,
                         .gravity = (float)vec_length(world->gravity)};
    if (world->chunks.count > 0) collide_classes(world, phase);
    for (size_t i = 0; i < world->chunks.count; i++) {
        const Chunk *chunk = &world->chunks.items[i];
        Link *to = world->links.items + world->links.count,
             *from = world->links.items + chunk->first_kept;
        if (to != from) memmove(to, from, (size_t)chunk->kept * sizeof(Link));
        world->links.count += (size_t)chunk->kept;
        world->statistics.pairs += (uint64_t)chunk->tested;
    }
    return true;
}

Vec contact_point(const World *world, const Contact *contact, int point, int32_t piece) {
    const Placement *placement = &world->placements[piece];
    bool on_a = world->model->body_of_solid.items[piece] == contact->a;
    Vec normal = {contact->normal_x, contact->normal_y};
    double along = on_a ? contact->arm[point].a : contact->arm[point].b;
    double height = on_a ? -contact->lever_a : -contact->lever_b;
    Vec from_mass = vec_add_scaled(vec_scale(normal, height), vec_right(normal), along);
    Vec mass = vec_sub(placed_center(placement), (Vec){placement->offset_x, placement->offset_y});
    return vec_add(mass, from_mass);
}
