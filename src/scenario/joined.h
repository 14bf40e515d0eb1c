/* The pairs of bodies that a joint keeps from colliding. */
#ifndef SCENARIO_JOINED_H
#define SCENARIO_JOINED_H

#include "base/array.h"
#include "engine/phys2d.h"

/* Start from {0}, and free with array_free. */
typedef ARRAY(uint64_t) JoinedPairs;

static inline bool joint_stops_collision(const phys2d_joint *joint) {
    return !joint->collide && joint->a != PHYS2D_NONE && joint->b != PHYS2D_NONE;
}

bool joined_pairs_find(JoinedPairs *pairs, const phys2d_scene *scene); /* false without memory */
bool joined_pairs_hold(const JoinedPairs *pairs, int32_t a, int32_t b);

#endif
