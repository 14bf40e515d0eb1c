#include "scenario/joined.h"

#include <stdlib.h>

static uint64_t pair_key(int32_t a, int32_t b) {
    return a < b ? (uint64_t)a << 32 | (uint64_t)b : (uint64_t)b << 32 | (uint64_t)a;
}

static int compare_keys(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

bool joined_pairs_find(JoinedPairs *pairs, const phys2d_scene *scene) {
    for (int32_t i = 0; i < scene->joint_count; i++) {
        const phys2d_joint *joint = &scene->joints[i];
        if (joint_stops_collision(joint) && !array_push(pairs, pair_key(joint->a, joint->b)))
            return false;
    }
    if (pairs->count > 1) qsort(pairs->items, pairs->count, sizeof *pairs->items, compare_keys);
    return true;
}

bool joined_pairs_hold(const JoinedPairs *pairs, int32_t a, int32_t b) {
    uint64_t key = pair_key(a, b);
    return pairs->count > 0 && bsearch(&key, pairs->items, pairs->count, sizeof key, compare_keys);
}
