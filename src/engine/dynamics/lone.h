/* One contact at a time, for the work whose order matters: impacts, and the impulse solver. */
#ifndef ENGINE_DYNAMICS_LONE_H
#define ENGINE_DYNAMICS_LONE_H

#include "engine/dynamics/solver.h"

/* A contact's directions: the normal at each of its two points, then the tangent. */
enum { TANGENT = 2 };

typedef struct {
    Vec direction;
    double arm_a, arm_b;
} Direction;

/* Between two Rows. */
LoneContact lone_contact(const World *world, const Solver *solver, int32_t item, int32_t a,
                         int32_t b);
/* Fills the world's `lone` from its contact schedule. */
bool list_lone_contacts(World *world, const Solver *solver, bool only_springy);

/* Impulses at both points that add `wanted` speeds of parting, taking back no more than `held`.
 * A point with no need is given -INFINITY. */
void solve_normals(const Row *inverse, const LoneContact *lone, const double wanted[2],
                   const double held[2], double impulses[2]);

/* Adds to the contact's totals for the stage, if they are being kept. */
void tally_lone(World *world, const LoneContact *lone, const double impulses[3], bool bounced);

static inline Direction direction_of(const LoneContact *lone, int which) {
    const Contact *contact = lone->contact;
    Vec normal = {contact->normal_x, contact->normal_y};
    if (which == TANGENT) return (Direction){vec_right(normal), contact->lever_a, contact->lever_b};
    return (Direction){normal, contact->arm[which].a, contact->arm[which].b};
}

/* How fast, or how far, b moves from a in one of the directions. */
static inline double lone_along(const Row *rows, const LoneContact *lone, int which) {
    Direction way = direction_of(lone, which);
    Row a = rows[lone->a], b = rows[lone->b];
    return way.direction.x * (b.x - a.x) + way.direction.y * (b.y - a.y) +
           (way.arm_b * b.z - way.arm_a * a.z);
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
