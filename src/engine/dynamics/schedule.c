/* Lays coloured links out as the kernels take them: in groups of one colour and one kind. */
#include "engine/dynamics/solver.h"

enum { LANES_GRAIN = 160 };

void begin_schedule(Schedule *schedule, const LinkArray *links) {
    schedule->links = links->items;
    schedule->link_count = links->count;
    schedule->divided = false;
}

bool choose_links(const World *world, Schedule *schedule, int plan) {
    const Link *links = schedule->divided ? schedule->waiting.items : schedule->links;
    size_t count = schedule->divided ? schedule->waiting.count : schedule->link_count;
    size_t chosen = 0, waiting = 0;
    if (!array_reserve(&schedule->chosen, count) || !array_reserve(&schedule->waiting, count))
        return false;
    for (size_t i = 0; i < count; i++) {
        if (world->plan[lower_of(links[i].a, links[i].b)] == plan) {
            schedule->chosen.items[chosen++] = links[i];
        } else {
            schedule->waiting.items[waiting++] = links[i];
        }
    }
    schedule->waiting.count = waiting;
    schedule->links = schedule->chosen.items;
    schedule->link_count = chosen;
    return schedule->divided = true;
}

/* Leaves in `places` how many links each group has. */
static bool count_groups(Schedule *schedule) {
    IndexArray *places = &schedule->places;
    const Link *links = schedule->links;
    places->count = 0;
    for (size_t i = 0, count = schedule->link_count; i < count; i++) {
        while (places->count <= (size_t)links[i].group) {
            if (!array_push(places, 0)) return false;
        }
        places->items[links[i].group]++;
    }
    return true;
}

/* Turns `places` into each group's first lane, and makes room for all lanes and batches. */
static bool size_groups(Schedule *schedule, size_t width) {
    size_t lanes = 0, bytes = 0;
    for (size_t i = 0; i < schedule->places.count; i++) {
        size_t batches = ((size_t)schedule->places.items[i] + width - 1) / width;
        schedule->places.items[i] = (int32_t)lanes;
        if (batches == 0) continue;
        Group group = {.kind = (int)i % KINDS_PER_COLOUR, .batch_count = batches};
        if (!array_push(&schedule->groups, group)) return false;
        lanes += batches * width;
        bytes += batches * schedule->kernels->batch_size(group.kind);
    }
    return array_reserve(&schedule->items, lanes + LANES_AHEAD) &&
           array_reserve(&schedule->a, lanes) && array_reserve(&schedule->b, lanes) &&
           array_reserve(&schedule->batches, bytes);
}

static void fill_lanes(World *world, Schedule *schedule, const BodyRows *rows, size_t width) {
    int32_t *items = schedule->items.items, *a = schedule->a.items, *b = schedule->b.items;
    int32_t *places = schedule->places.items, dynamic_count = world->model->dynamic_count;
    const int32_t *row_of = world->row_of;
    for (const Link *link = schedule->links, *end = link + schedule->link_count; link < end;
         link++) {
        int32_t lane = places[link->group]++;
        items[lane] = link->item;
        a[lane] =
            OFFSETS_PER_ROW *
            (link->a < dynamic_count ? row_of[link->a] : add_private_row(world, rows, link->a));
        b[lane] =
            OFFSETS_PER_ROW *
            (link->b < dynamic_count ? row_of[link->b] : add_private_row(world, rows, link->b));
    }
    for (size_t i = 0; i < schedule->places.count; i++) {
        for (size_t lane = (size_t)schedule->places.items[i]; lane & (width - 1); lane++) {
            items[lane] = items[lane - 1];
            a[lane] = a[lane - 1];
            b[lane] = b[lane - 1];
        }
    }
}

bool arrange_schedule(World *world, Schedule *schedule, const Solver *solver) {
    size_t width = world->kernels->width, lane = 0, byte = 0;
    schedule->groups.count = 0;
    if (schedule->link_count == 0) return true;
    if (!count_groups(schedule) || !size_groups(schedule, width)) {
        return false;
    }
    fill_lanes(world, schedule, &solver->rows, width);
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
    for (size_t i = 0; i < LANES_AHEAD; i++)
        schedule->items.items[lane + i] = schedule->items.items[0];
    return true;
}

int32_t lane_count(const Group *group, size_t width) {
    int32_t count = (int32_t)(group->batch_count * width);
    while (count > 1 && group->items[count - 1] == group->items[count - 2]) count--;
    return count;
}

void run_schedule(World *world, const Schedule *schedule, Task pass) {
    size_t grain = world->pool ? LANES_GRAIN / world->kernels->width : 0;
    for (size_t i = 0; i < schedule->groups.count; i++) {
        Group *group = &schedule->groups.items[i];
        pool_run(world->pool, pass, group, group->batch_count, grain);
    }
}

void free_schedule(Schedule *schedule) {
    array_free(&schedule->chosen);
    array_free(&schedule->waiting);
    array_free(&schedule->places);
    array_free(&schedule->items);
    array_free(&schedule->a);
    array_free(&schedule->b);
    array_free(&schedule->groups);
    array_free(&schedule->batches);
}
