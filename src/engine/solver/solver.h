/* The solvers, and their working memory. */
#ifndef ENGINE_SOLVER_SOLVER_H
#define ENGINE_SOLVER_SOLVER_H

#include "engine/direct/direct.h"
#include "engine/solver/scalar_contact.h"

/* What tells quickly that a contact will not bounce. */
typedef struct {
    int32_t a, b; /* slots */
    float normal_x, normal_y, arm_a[2], arm_b[2];
    float least_closing;
    int32_t next[2]; /* in the lists of its two slots */
} Springy;

/* Scratch. */
typedef struct {
    ARRAY(Springy) springy;  /* one for each scalar contact */
    IndexArray first_of;     /* by slot */
    ARRAY(uint64_t) waiting; /* a bit for each that is to be tested */
    IndexArray struck;       /* slots, in this round */
    ARRAY(bool) is_struck;
    IndexArray square; /* those that meet squarely */
} Impacts;

/* An island that the direct solver is to take, and what came of it. */
typedef struct {
    int32_t island;
    Span bodies, contacts, joints; /* in the lists of members */
    double work;
    bool solved, failed; /* failed: for want of memory */
    bool bounded, out_of_bounces;
    int32_t steps, bounces;
    Shortfall left;
} Assignment;

/* Scratch. */
typedef struct {
    ARRAY(Assignment) assignments;
    int32_t *assignment_of; /* by island */
    IndexArray bodies;
    LinkArray contacts, joints;
    Direct directs[PHYS2D_MAX_THREADS]; /* by thread */
} Assignments;

/* Scratch. */
typedef struct {
    Slots slots;
    Schedule contact_schedule, joint_schedule;
    ScalarContacts scalar;
    Impacts impacts;
    Assignments direct;
    ARRAY(JointImpulse) unswept_impulses; /* by the stage's joint links */

    Shortfall *left; /* by island, after the sweep */
} Solver;

/* default.c. The default solver: it gives each island to the sweep or the direct solver, or both.
 */
bool solve_islands(const Problem *problem, Solver *solver);
/* substep.c. Those with PLAN_SOLVE. It leaves the errors in the schedules. */
void schedule_islands(const Problem *problem, Solver *solver);
bool sweep_scheduled(const Problem *problem, Solver *solver);
/* assignments.c. Those with one of these plans, a bit for each. One that runs out of work is left
 * as it was. */
bool solve_directly(const Problem *problem, unsigned plans, int32_t *slot_of, Assignments *direct);

/* impulse.c. Bodies move first, then their contacts are found, and then those are solved. */
void integrate_by_euler(const Problem *problem);
bool solve_by_impulses(const Problem *problem, Solver *solver);

#endif
