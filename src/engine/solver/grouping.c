/* Lays coloured links out as the kernels take them: in groups of one zone, colour and kind.
 * Each zone's thread picks out its own links, and sorts them by counting. */
#include "engine/solver/schedule.h"
#include "engine/support/assert.h"

typedef struct {
    const Problem *problem;
    const Slots *slots;
    /* Written: */
    Schedule *schedule;
    const BodyArrays *arrays; /* the private slots */
} Sorting;

/* A link is in the zone of its lower body. */
static bool is_in(Span bodies, const Link *link) {
    return (uint32_t)(lower_of(link->a, link->b) - bodies.first) < (uint32_t)bodies.count;
}

static Span bodies_of_zone(const IndexArray *solved, size_t zone, size_t zones) {
    int32_t first = solved->items[solved->count * zone / zones];
    int32_t end = zone + 1 < zones ? solved->items[solved->count * (zone + 1) / zones] : INT32_MAX;
    return (Span){first, end - first};
}

static bool extend(IndexArray *places, size_t count) {
    if (!array_reserve(places, count)) return false;
    while (places->count < count) places->items[places->count++] = 0;
    return true;
}

static bool count_links(const Model *model, const Schedule *schedule, Zone *zone) {
    int32_t dynamic_count = model->dynamic_count, private_count = 0;
    Span bodies = zone->bodies;
    const uint8_t *plan = schedule->plan;
    IndexArray *places = &zone->places;
    places->count = 0;
    for (const Link *link = schedule->links, *end = link + schedule->link_count; link < end;
         link++) {
        if (!is_in(bodies, link) || !takes_link(plan, link)) continue;
        if (places->count <= (size_t)link->group && !extend(places, (size_t)link->group + 1))
            return false;
        places->items[link->group]++;
        private_count += higher_of(link->a, link->b) >= dynamic_count;
    }
    zone->private_slots.count = private_count;
    return true;
}

static void count_zones(void *context, size_t begin, size_t end) {
    const Sorting *sorting = context;
    for (size_t i = begin; i < end; i++) {
        Zone *zone = &sorting->schedule->zones[i];
        zone->bodies = bodies_of_zone(&sorting->slots->solved, i, sorting->schedule->zone_count);
        zone->failed = !count_links(sorting->problem->model, sorting->schedule, zone);
    }
}

static void fill_lanes(const Sorting *sorting, const Zone *zone) {
    const Schedule *schedule = sorting->schedule;
    const int32_t *slot_of = sorting->slots->slot_of;
    int32_t *items = schedule->items.items, *a = schedule->a.items, *b = schedule->b.items;
    int32_t *places = zone->places.items, private_slot = zone->private_slots.first;
    int32_t dynamic_count = sorting->problem->model->dynamic_count;
    Span bodies = zone->bodies;
    const uint8_t *plan = schedule->plan;
    for (const Link *next = schedule->links, *end = next + schedule->link_count; next < end;
         next++) {
        if (!is_in(bodies, next) || !takes_link(plan, next)) continue;
        Link link = *next;
        int32_t lane = places[link.group]++;
        ASSERT(sorting->slots->solved.items[slot_of[lower_of(link.a, link.b)]] ==
               lower_of(link.a, link.b));
        items[lane] = link.item;
        a[lane] = OFFSETS_PER_SLOT * (link.a < dynamic_count ? slot_of[link.a] : private_slot);
        b[lane] = OFFSETS_PER_SLOT * (link.b < dynamic_count ? slot_of[link.b] : private_slot);
        if (higher_of(link.a, link.b) < dynamic_count) continue;
        fill_private_slot(&sorting->problem->motion[higher_of(link.a, link.b)], private_slot++,
                          sorting->arrays);
    }
}

static void repeat_last_lanes(const Schedule *schedule, int zone, size_t width) {
    int32_t *items = schedule->items.items, *a = schedule->a.items, *b = schedule->b.items;
    for (size_t i = 0; i < schedule->groups.count; i++) {
        const Group *group = &schedule->groups.items[i];
        if (group->zone != zone) continue;
        size_t last = (size_t)(group->items - items + group->lane_count - 1);
        int32_t item = items[last], last_a = a[last], last_b = b[last];
        for (size_t lane = last + 1; lane & (width - 1); lane++) {
            items[lane] = item;
            a[lane] = last_a;
            b[lane] = last_b;
        }
    }
}

static void fill_zones(void *context, size_t begin, size_t end) {
    const Sorting *sorting = context;
    for (size_t i = begin; i < end; i++) {
        fill_lanes(sorting, &sorting->schedule->zones[i]);
        repeat_last_lanes(sorting->schedule, (int)i, sorting->problem->env->kernels->width);
    }
}

static bool add_group(Schedule *schedule, int number, int zone_number, size_t width) {
    Zone *zone = &schedule->zones[zone_number];
    if (!array_reserve(&schedule->groups, schedule->groups.count + 1)) return false;
    Group *group = &schedule->groups.items[schedule->groups.count++];
    group->colour = number / KINDS_PER_COLOUR;
    group->kind = number % KINDS_PER_COLOUR;
    group->zone = zone_number;
    group->lane_count = zone->places.items[number];
    group->batch_count = ((size_t)group->lane_count + width - 1) / width;
    zone->lane_count += group->batch_count * width;
    zone->byte_count += group->batch_count * schedule->kernels->batch_size(group->kind);
    return true;
}

/* In order of colour, kind and zone. Leaves in each zone how much room its groups need. */
static bool list_groups(Schedule *schedule, size_t width) {
    size_t numbers = 0;
    for (size_t i = 0; i < schedule->zone_count; i++) {
        Zone *zone = &schedule->zones[i];
        if (zone->failed) return false;
        if (zone->places.count > numbers) numbers = zone->places.count;
        zone->lane_count = zone->byte_count = 0;
    }
    for (size_t number = 0; number < numbers; number++) {
        for (size_t i = 0; i < schedule->zone_count; i++) {
            const IndexArray *counts = &schedule->zones[i].places;
            if (number < counts->count && counts->items[number] > 0 &&
                !add_group(schedule, (int)number, (int)i, width))
                return false;
        }
    }
    return true;
}

/* A zone's memory lies together, so that it stays with one processor as the groups change size. */
static bool make_room(Slots *slots, Schedule *schedule) {
    size_t lanes = 0, bytes = 0;
    for (size_t i = 0; i < schedule->zone_count; i++) {
        Zone *zone = &schedule->zones[i];
        zone->next_lane = lanes;
        zone->next_byte = bytes;
        lanes += zone->lane_count;
        bytes += zone->byte_count;
        zone->private_slots.first = (int32_t)slots->count;
        slots->count += (size_t)zone->private_slots.count;
    }
    if (!array_reserve(&schedule->items, lanes + LANES_AHEAD) ||
        !array_reserve(&schedule->a, lanes) || !array_reserve(&schedule->errors, lanes) ||
        !array_reserve(&schedule->b, lanes) || !array_reserve(&schedule->batches, bytes))
        return false;
    int32_t *ahead = schedule->items.items + lanes, any = schedule->links->item;
    for (size_t i = 0; i < LANES_AHEAD; i++) ahead[i] = any;
    return true;
}

/* Also turns each count in `places` into the group's first lane. */
static void place_groups(Schedule *schedule, const Sweep *sweep, size_t width) {
    for (size_t i = 0; i < schedule->groups.count; i++) {
        Group *group = &schedule->groups.items[i];
        Zone *zone = &schedule->zones[group->zone];
        zone->places.items[group_number(group)] = (int32_t)zone->next_lane;
        group->sweep = sweep;
        group->items = schedule->items.items + zone->next_lane;
        group->a = schedule->a.items + zone->next_lane;
        group->b = schedule->b.items + zone->next_lane;
        group->errors = schedule->errors.items + zone->next_lane;
        group->batches = schedule->batches.items + zone->next_byte;
        zone->next_lane += group->batch_count * width;
        zone->next_byte += group->batch_count * schedule->kernels->batch_size(group->kind);
    }
}

bool arrange_schedule(const Problem *problem, const Sweep *sweep, size_t zones, Slots *slots,
                      Schedule *schedule) {
    schedule->groups.count = 0;
    schedule->zone_count = zones;
    if (schedule->link_count == 0) return true;
    const Env *env = problem->env;
    ASSERT(zones <= (size_t)pool_threads(env->pool) && slots->solved.count > 0);
    Sorting sorting = {problem, slots, schedule, &sweep->bodies};
    pool_run(env->pool, count_zones, &sorting, zones, 1);
    if (!list_groups(schedule, env->kernels->width) || !make_room(slots, schedule)) return false;
    place_groups(schedule, sweep, env->kernels->width);
    pool_run(env->pool, fill_zones, &sorting, zones, 1);
    return true;
}
