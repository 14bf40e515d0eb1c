/* Which links are solved together, and the passes over them.
 *
 * A zone is a run of slots, and one thread solves all of its groups. Slots lie along a
 * space-filling curve, so few of them have to pass from one processor to another. Zones change no
 * result. */
#include "engine/solver/schedule.h"

enum { LINKS_PER_ZONE = 700, LANES_WORTH_SHARING = 64 };

size_t zones_for(const Pool *pool, size_t links) {
    size_t zones = links / LINKS_PER_ZONE, threads = (size_t)pool_threads(pool);
    return zones < 2 ? 1 : (zones < threads ? zones : threads);
}

void begin_schedule(const ConstraintKernels *kernels, const LinkArray *links,
                    const Islands *islands, Schedule *schedule) {
    schedule->kernels = kernels;
    schedule->links = links->items;
    schedule->link_count = links->count;
    schedule->plan = islands->plans & ~(1U << PLAN_SOLVE | 1U << PLAN_FLY) ? islands->plan : NULL;
    size_t count = schedule->plan ? 0 : links->count;
    for (size_t i = 0; schedule->plan && i < links->count; i++)
        count += takes_link(islands->plan, &links->items[i]);
    schedule->taken_count = count;
    if (count == 0) schedule->link_count = 0; /* so that no pass looks through them */
}

/* Groups that may all be passed over at once. */
typedef struct {
    Group *groups;
    size_t count;
    Task pass;
} Round;

static void run_zones(void *context, size_t begin, size_t end) {
    const Round round = *(const Round *)context;
    for (size_t i = 0; i < round.count; i++) {
        Group *group = &round.groups[i];
        if ((size_t)group->zone - begin < end - begin) round.pass(group, 0, group->batch_count);
    }
}

void run_at_once(Pool *pool, const Schedule *schedule, Task pass) {
    Round round = {schedule->groups.items, schedule->groups.count, pass};
    pool_run(round.count > 0 ? pool : NULL, run_zones, &round, schedule->zone_count, 1);
}

static void run_by_colours(Pool *pool, const Schedule *schedule, Task pass) {
    for (size_t first = 0; first < schedule->groups.count;) {
        Round round = {schedule->groups.items + first, 0, pass};
        int32_t lanes = 0;
        while (first < schedule->groups.count &&
               schedule->groups.items[first].colour == round.groups->colour) {
            lanes += schedule->groups.items[first++].lane_count;
            round.count++;
        }
        pool_run(lanes < LANES_WORTH_SHARING ? NULL : pool, run_zones, &round, schedule->zone_count,
                 1);
    }
}

void run_schedule(Pool *pool, const Schedule *schedule, Task pass) {
    if (schedule->zone_count > 1) {
        run_by_colours(pool, schedule, pass);
        return;
    }
    for (size_t i = 0; i < schedule->groups.count; i++) {
        pass(&schedule->groups.items[i], 0, schedule->groups.items[i].batch_count);
    }
}
