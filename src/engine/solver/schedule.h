/* Constraints sorted into groups that can each be solved all at once. */
#ifndef ENGINE_SOLVER_SCHEDULE_H
#define ENGINE_SOLVER_SCHEDULE_H

#include "engine/solver/slots.h"

/* One thread's part of a schedule, padded off its neighbours' cache lines. */
typedef struct {
    IndexArray places; /* by group number: how many links it has; once placed, its next lane */
    Span bodies, private_slots;
    size_t lane_count, byte_count, next_lane, next_byte;
    bool failed;
    char padding[64];
} Zone;

/* Scratch. */
typedef struct {
    const ConstraintKernels *kernels;
    const Link *links;   /* the stage's, of which it takes some */
    const uint8_t *plan; /* by body; NULL if it takes them all */
    size_t link_count, taken_count, zone_count;
    Zone zones[PHYS2D_MAX_THREADS];
    IndexArray items, a, b; /* by lane */
    ARRAY(float) errors;    /* by lane */
    ARRAY(Group) groups;
    ARRAY(unsigned char) batches;
} Schedule;

/* Takes the links of the islands that have PLAN_SOLVE. */
void begin_schedule(const ConstraintKernels *kernels, const LinkArray *links,
                    const Islands *islands, Schedule *schedule);

static inline bool takes_link(const uint8_t *plan, const Link *link) {
    return !plan || plan[lower_of(link->a, link->b)] == PLAN_SOLVE;
}

/* One zone for each thread that so many links are worth. */
size_t zones_for(const Pool *pool, size_t links);
/* The slots must be loaded first. It adds the private ones. */
bool arrange_schedule(const Problem *problem, const Sweep *sweep, size_t zones, Slots *slots,
                      Schedule *schedule);

/* A pass writes the schedule's batches, and what the Sweep that it was arranged for points to. */
void run_schedule(Pool *pool, const Schedule *schedule, Task pass);
/* For a pass that changes no body, and so need not wait between colours. */
void run_at_once(Pool *pool, const Schedule *schedule, Task pass);

#endif
