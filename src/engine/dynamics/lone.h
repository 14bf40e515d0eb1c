/* One contact at a time, for the work whose order matters: impacts, and the impulse solver. */
#ifndef ENGINE_DYNAMICS_LONE_H
#define ENGINE_DYNAMICS_LONE_H

#include "engine/dynamics/solver.h"

/* A contact's directions: the normal at each of its two points, then the tangent. */
enum { TANGENT = 2 };

/* Between two Rows. */
LoneContact lone_contact(const World *world, const Solver *solver, int32_t item, int32_t a,
                         int32_t b);
/* Fills the world's `lone` from its contact schedule. */
bool list_lone_contacts(World *world, const Solver *solver, bool only_springy);

/* Impulses at both points that add `wanted` speeds of parting, taking back no more than `held`.
 * A point with no need is given -INFINITY. */
void solve_normals(const Row *inverse, const LoneContact *lone, const double wanted[2],
                   const double held[2], double impulses[2]);

/* bracing.c. If anything holds the bodies, scales the blow up for that, applies it as of `time`
 * into the step, and returns true. */
bool begin_bracing(World *world);
bool brace_blow(World *world, const Solver *solver, const LoneContact *lone, double impulses[3],
                double time);

/* Adds to the contact's totals for the stage, if they are being kept. */
void tally_lone(World *world, const LoneContact *lone, const double impulses[3], bool bounced);

static inline Direction direction_of(const LoneContact *lone, int which) {
    const Contact *contact = lone->contact;
    Vec normal = {contact->normal_x, contact->normal_y};
    if (which == TANGENT) return (Direction){vec_right(normal), contact->lever_a, contact->lever_b};
    return (Direction){normal, contact->arm[which].a, contact->arm[which].b};
}

/* How fast, or how far, the second Row moves from the first. */
static inline double rows_along(const Row *rows, int32_t first, int32_t second, Direction way) {
    Row a = rows[first], b = rows[second];
    return way.direction.x * (b.x - a.x) + way.direction.y * (b.y - a.y) +
           (way.arm_b * b.z - way.arm_a * a.z);
}

static inline double lone_along(const Row *rows, const LoneContact *lone, int which) {
    return rows_along(rows, lone->a, lone->b, direction_of(lone, which));
}

static inline double lone_coupling(const Row *inverse, const LoneContact *lone, int one,
                                   int other) {
    Direction first = direction_of(lone, one), second = direction_of(lone, other);
    Row a = inverse[lone->a], b = inverse[lone->b];
    return ((double)a.x + b.x) * vec_dot(first.direction, second.direction) +
           (a.y * first.arm_a * second.arm_a + b.y * first.arm_b * second.arm_b);
}

/* Applies impulses in all three directions at once, so that equal ones turn nothing. */
void lone_apply(Row *rows, const Row *inverse, const LoneContact *lone, const double impulses[3]);

#endif
