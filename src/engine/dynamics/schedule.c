/* Graph colouring: constraints of one colour share no body, so lanes and threads can solve them in
 * any order with the same result. Colours are dealt afresh each stage, in the constraints' own
 * order, and so owe nothing to history or to other islands. */
#include "engine/dynamics/solver.h"

#include <string.h>

enum { COLOURS = 32, LANES_GRAIN = 192 };

/* A body that has used every colour, such as a tray of marbles, queues the rest behind them. */
static int32_t choose_colour(Colours *a, Colours *b) {
    uint32_t free = ~(a->taken | b->taken);
    if (free == 0) {
        int32_t place = higher_of(a->overflow, b->overflow);
        a->overflow = b->overflow = place + 1;
        return COLOURS + place;
    }
    uint32_t lowest = free & -free;
    a->taken |= lowest;
    b->taken |= lowest;
    return __builtin_ctz(free);
}

/* Leaves in `places` how many links each group has. */
static bool colour_links(Schedule *schedule, size_t row_count, int kind_count) {
    schedule->colours.count = schedule->places.count = 0;
    if (!array_reserve(&schedule->colours, row_count)) return false;
    Colours *colours = schedule->colours.items;
    memset(colours, 0, row_count * sizeof *colours);
    for (size_t i = 0; i < schedule->links.count; i++) {
        Link *link = &schedule->links.items[i];
        link->group += kind_count * choose_colour(&colours[link->a], &colours[link->b]);
        while (schedule->places.count <= (size_t)link->group) {
            if (!array_push(&schedule->places, 0)) return false;
        }
        schedule->places.items[link->group]++;
    }
    return true;
}

/* Turns `places` into each group's first lane, and makes room for all lanes and batches. */
static bool size_groups(Schedule *schedule, size_t width, int kind_count) {
    size_t lanes = 0, bytes = 0;
    for (size_t i = 0; i < schedule->places.count; i++) {
        size_t batches = ((size_t)schedule->places.items[i] + width - 1) / width;
        schedule->places.items[i] = (int32_t)lanes;
        if (batches == 0) continue;
        Group group = {.kind = (int)i % kind_count, .batch_count = batches};
        if (!array_push(&schedule->groups, group)) return false;
        lanes += batches * width;
        bytes += batches * schedule->kernels->batch_size(group.kind);
    }
    return array_reserve(&schedule->items, lanes) && array_reserve(&schedule->a, lanes) &&
           array_reserve(&schedule->b, lanes) && array_reserve(&schedule->batches, bytes);
}

static void fill_lanes(Schedule *schedule, size_t width) {
    int32_t *items = schedule->items.items, *a = schedule->a.items, *b = schedule->b.items;
    for (size_t i = 0; i < schedule->links.count; i++) {
        Link link = schedule->links.items[i];
        int32_t lane = schedule->places.items[link.group]++;
        items[lane] = link.item;
        a[lane] = link.a;
        b[lane] = link.b;
    }
    for (size_t i = 0; i < schedule->places.count; i++) {
        for (size_t lane = (size_t)schedule->places.items[i]; lane & (width - 1); lane++) {
            items[lane] = items[lane - 1];
            a[lane] = a[lane - 1];
            b[lane] = b[lane - 1];
        }
    }
}

bool arrange_schedule(World *world, Schedule *schedule, const Solver *solver, int kind_count) {
    size_t width = world->kernels->width, lane = 0, byte = 0;
    schedule->groups.count = 0;
    if (schedule->links.count == 0) return true;
    if (!colour_links(schedule, world->row_count, kind_count) ||
        !size_groups(schedule, width, kind_count)) {
        return false;
    }
    fill_lanes(schedule, width);
    for (size_t i = 0; i < schedule->groups.count; i++) {
        Group *group = &schedule->groups.items[i];
        group->solver = solver;
        group->items = schedule->items.items + lane;
        group->a = schedule->a.items + lane;
        group->b = schedule->b.items + lane;
        group->batches = schedule->batches.items + byte;
        lane += group->batch_count * width;
        byte += group->batch_count * schedule->kernels->batch_size(group->kind);
    }
    return true;
}

void run_schedule(World *world, const Schedule *schedule, Task pass) {
    size_t grain = world->pool ? LANES_GRAIN / world->kernels->width : 0;
    for (size_t i = 0; i < schedule->groups.count; i++) {
        Group *group = &schedule->groups.items[i];
        pool_run(world->pool, pass, group, group->batch_count, grain);
    }
}

void free_schedule(Schedule *schedule) {
    array_free(&schedule->links);
    array_free(&schedule->colours);
    array_free(&schedule->places);
    array_free(&schedule->items);
    array_free(&schedule->a);
    array_free(&schedule->b);
    array_free(&schedule->groups);
    array_free(&schedule->batches);
}
