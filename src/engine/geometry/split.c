#include "engine/geometry/split.h"

#include "engine/support/error.h"

#include <stdlib.h>

typedef struct {
    const Vec *points;
    int count;
} Ring;

static Vec corner(Ring ring, int index) { return ring.points[(index + ring.count) % ring.count]; }

/* The sine of the turn at a corner: negative at a dent. */
static double turn_at(Ring ring, int index) {
    Vec at = corner(ring, index);
    return vec_cross(vec_unit(vec_sub(at, corner(ring, index - 1))),
                     vec_unit(vec_sub(corner(ring, index + 1), at)));
}

static bool is_dent(Ring ring, int index) { return turn_at(ring, index) < -1e-9; }

/* How many of the two edges at a corner have `target` clearly on their inner side. */
static int edges_facing(Ring ring, int index, Vec target) {
    Vec at = corner(ring, index), toward = vec_unit(vec_sub(target, at));
    return (vec_cross(vec_unit(vec_sub(at, corner(ring, index - 1))), toward) > 1e-9) +
           (vec_cross(vec_unit(vec_sub(corner(ring, index + 1), at)), toward) > 1e-9);
}

static bool is_diagonal(Ring ring, int from, int to) {
    Vec a = corner(ring, from), b = corner(ring, to);
    if (edges_facing(ring, from, b) < (is_dent(ring, from) ? 1 : 2)) return false;
    if (edges_facing(ring, to, a) < (is_dent(ring, to) ? 1 : 2)) return false;
    for (int i = 0; i < ring.count; i++) {
        int next = (i + 1) % ring.count;
        if (i == from || i == to || next == from || next == to) continue;
        if (segments_meet(a, b, ring.points[i], ring.points[next])) return false;
    }
    return true;
}

/* The far end of the best cut from a corner, or -1. From a dent, a short cut that leaves it convex
 * is best; on a convex ring, one that halves it. */
static int best_cut(Ring ring, int from) {
    bool dent = is_dent(ring, from);
    int best = -1;
    double least = INFINITY;
    for (int ahead = 2; ahead + 1 < ring.count; ahead++) {
        int to = (from + ahead) % ring.count;
        double cost = abs(2 * ahead - ring.count);
        if (dent) {
            cost = vec_distance(ring.points[from], ring.points[to]);
            if (edges_facing(ring, from, ring.points[to]) < 2) cost *= 4;
        }
        if (cost < least && is_diagonal(ring, from, to)) least = cost, best = to;
    }
    return best;
}

/* Searching from the middle keeps the recursion shallow on long outlines. */
static int find_dent(Ring ring) {
    for (int i = 0; i < ring.count; i++) {
        int index = (i + ring.count / 2) % ring.count;
        if (is_dent(ring, index)) return index;
    }
    return -1;
}

static bool add_part(Ring ring, double radius, RoundedArray *parts, phys2d_error *error) {
    Rounded part = {.count = ring.count, .radius = radius};
    for (int i = 0; i < ring.count; i++) part.vertices[i] = ring.points[i];
    return array_push(parts, part) || refuse_for_memory(error);
}

static bool split_ring(Ring ring, double radius, RoundedArray *parts, phys2d_error *error);

/* The side of the cut that runs counter-clockwise from `from` to `to`. */
static bool split_side(Ring ring, int from, int to, double radius, RoundedArray *parts,
                       phys2d_error *error) {
    int count = (to - from + ring.count) % ring.count + 1;
    Vec *points = calloc((size_t)count, sizeof *points);
    if (!points) return refuse_for_memory(error);
    for (int i = 0; i < count; i++) points[i] = corner(ring, from + i);
    bool done = split_ring((Ring){points, count}, radius, parts, error);
    free(points);
    return done;
}

static bool split_ring(Ring ring, double radius, RoundedArray *parts, phys2d_error *error) {
    int dent = ring.count > 3 ? find_dent(ring) : -1;
    if (dent < 0 && ring.count <= MAX_VERTICES) return add_part(ring, radius, parts, error);
    for (int tried = 0; tried < ring.count; tried++) {
        int from = ((dent < 0 ? 0 : dent) + tried) % ring.count, to = best_cut(ring, from);
        if (to < 0) continue;
        return split_side(ring, from, to, radius, parts, error) &&
               split_side(ring, to, from, radius, parts, error);
    }
    return refuse(error, PHYS2D_INVALID, "vertices", "the outline is too thin to be split");
}

bool split_outline(const Outline *outline, RoundedArray *parts, phys2d_error *error) {
    Ring ring = {outline->points.items, (int)outline->points.count};
    parts->count = 0;
    if (outline->filled) return split_ring(ring, outline->radius, parts, error);
    for (int i = 0; i + 1 < ring.count; i++) {
        if (!add_part((Ring){ring.points + i, 2}, 0, parts, error)) return false;
    }
    return true;
}
