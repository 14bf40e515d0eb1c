/* The parts that both solvers are made of. */
#ifndef ENGINE_DYNAMICS_SOLVER_H
#define ENGINE_DYNAMICS_SOLVER_H

#include "engine/dynamics/dynamics.h"

/* A small step removes this share of an error... */
#define CORRECTION 0.0625F
/* ...but lets be a give of this many steps' worth of the speed that half its impulse makes.
 * Below 2/3, long waves in a stack would grow. */
#define COMPLIANCE 1.1F

/* rows.c. Loads the stage's bodies that have this plan, and lists them in `solved`. */
bool load_rows(World *world, const Stage *stage, int plan, Solver *solver);
/* A Row for one constraint's use, of a body that cannot be pushed. */
int32_t add_private_row(World *world, const BodyRows *rows, int32_t body);
/* Makes the count even, as the body kernels need, and returns half of it. */
size_t close_rows(World *world, const BodyRows *rows);
void store_rows(World *world, const BodyRows *rows);

static inline int32_t row_for(World *world, const BodyRows *rows, int32_t body) {
    return is_dynamic(world->model, body) ? world->row_of[body]
                                          : add_private_row(world, rows, body);
}

/* schedule.c. Sorts the schedule's links, whose `group` holds their kind, into groups. */
bool arrange_schedule(World *world, Schedule *schedule, const Solver *solver, int kind_count);
void run_schedule(World *world, const Schedule *schedule, Task pass);
void free_schedule(Schedule *schedule);

/* joints.c. Schedules the joints of the loaded bodies. */
bool load_joints(World *world, const Stage *stage, int plan, Solver *solver, bool warm);
void store_joints(World *world);

/* impacts.c */
bool begin_impacts(World *world);
void resolve_impacts(World *world, const Solver *solver);

#endif
