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
void fill_private_row(const World *world, const BodyRows *rows, int32_t row, int32_t body);
int32_t add_private_row(World *world, const BodyRows *rows, int32_t body);
/* Makes the count even, as the body kernels need, and returns half of it. */
size_t close_rows(World *world, const BodyRows *rows);
void store_rows(World *world, const Stage *stage, const BodyRows *rows);
/* For a body that has just been moved from `before`: tells the guard if it went astray. */
void check_arrival(World *world, int32_t index, double duration);

static inline int32_t row_for(World *world, const BodyRows *rows, int32_t body) {
    return is_dynamic(world->model, body) ? world->row_of[body]
                                          : add_private_row(world, rows, body);
}

/* schedule.c. A schedule begins with all of a stage's links; a choice takes one plan's, and
 * reorders the list to do so. */
void begin_schedule(Schedule *schedule, const LinkArray *links);
bool choose_links(const World *world, Schedule *schedule, int plan);
/* One zone for each thread that so many links are worth. */
size_t zones_for(const World *world, size_t links);
void run_schedule(World *world, const Schedule *schedule, Task pass);
/* For a pass that changes no body, and so need not wait between colours. */
void run_at_once(World *world, const Schedule *schedule, Task pass);
void free_schedule(Schedule *schedule);

/* grouping.c. The rows must be loaded first. */
bool arrange_schedule(World *world, Schedule *schedule, const Solver *solver, size_t zones);

/* joints.c. Tells the scheduled joints where their bodies are, the dynamic ones as in
 * `motions`, the others at a time in the frame. */
void pose_joints(World *world, const Motion *motions, double time);

/* impacts.c */
bool begin_impacts(World *world, const Solver *solver);
void resolve_impacts(World *world, const Solver *solver);

#endif
