#include "base/convex.h"

#include <float.h>

static int32_t next_vertex(const Convex *convex, int32_t vertex) {
    return vertex + 1 < convex->count ? vertex + 1 : 0;
}

Convex convex_from_piece(const phys2d_piece *piece) {
    Convex convex = {.count = piece->vertex_count, .radius = piece->radius};
    for (int32_t i = 0; i < convex.count; i++) convex.vertices[i] = piece->vertices[i];
    if (convex.count == 2 && vec_distance(convex.vertices[0], convex.vertices[1]) == 0)
        convex.count = 1;
    for (int32_t i = 0; i < convex.count; i++) {
        Vec edge = vec_sub(convex.vertices[next_vertex(&convex, i)], convex.vertices[i]);
        convex.normals[i] = vec_unit(vec_right(edge));
    }
    return convex;
}

void convex_place(const Convex *local, Vec position, Vec rotation, Convex *placed) {
    placed->count = local->count;
    placed->radius = local->radius;
    for (int32_t i = 0; i < local->count; i++) {
        placed->vertices[i] = vec_add(position, vec_rotate(local->vertices[i], rotation));
        placed->normals[i] = vec_rotate(local->normals[i], rotation);
    }
}

BoundingBox convex_bounds(const Convex *convex) {
    BoundingBox box = {convex->vertices[0], convex->vertices[0]};
    for (int32_t i = 1; i < convex->count; i++)
        box = box_union(box, (BoundingBox){convex->vertices[i], convex->vertices[i]});
    return box_grow(box, convex->radius);
}

static double core_support(const Convex *convex, Vec direction) {
    double farthest = vec_dot(convex->vertices[0], direction);
    for (int32_t i = 1; i < convex->count; i++)
        farthest = greater(farthest, vec_dot(convex->vertices[i], direction));
    return farthest;
}

double convex_support(const Convex *convex, Vec direction) {
    return core_support(convex, direction) + convex->radius;
}

/* How far the whole of b's core lies outside one face of a's. */
static double face_gap(const Convex *a, int32_t face, const Convex *b) {
    Vec normal = a->normals[face];
    return -core_support(b, vec_scale(normal, -1)) - vec_dot(a->vertices[face], normal);
}

double convex_thickness(const Convex *convex) {
    double core = convex->count < 3 ? 0 : DBL_MAX;
    for (int32_t i = 0; core > 0 && i < convex->count; i++)
        core = lesser(core, -face_gap(convex, i, convex));
    return core + 2 * convex->radius;
}

/* `sign` is 1 where `faces` is the pair's first piece, and -1 where it is the second. */
static void find_widest_gap(const Convex *faces, const Convex *other, double sign,
                            Separation *widest) {
    for (int32_t i = 0; faces->count > 1 && i < faces->count; i++) {
        double gap = face_gap(faces, i, other);
        if (gap > widest->distance) *widest = (Separation){gap, vec_scale(faces->normals[i], sign)};
    }
}

/* Keeps the shortest vector from the pair's first core to its second. */
static void find_nearest(const Convex *edges, const Convex *points, double sign, Vec *shortest) {
    double least = vec_dot(*shortest, *shortest);
    for (int32_t i = 0; i < (edges->count > 2 ? edges->count : edges->count - 1); i++) {
        Vec start = edges->vertices[i], along = vec_left(edges->normals[i]);
        double length = vec_dot(vec_sub(edges->vertices[next_vertex(edges, i)], start), along);
        for (int32_t j = 0; j < points->count; j++) {
            Vec arm = vec_sub(points->vertices[j], start);
            Vec gap = vec_add_scaled(arm, along, -clamp(vec_dot(arm, along), 0, length));
            if (vec_dot(gap, gap) >= least) continue;
            least = vec_dot(gap, gap);
            *shortest = vec_scale(gap, sign);
        }
    }
}

/* Two segments on one line are parted by no face of either. */
static bool apart_end_to_end(const Convex *a, const Convex *b) {
    if (a->count > 2 || b->count > 2) return false;
    Vec along = vec_left(a->count == 2 ? a->normals[0] : b->normals[0]);
    Vec back = vec_scale(along, -1);
    return core_support(a, along) < -core_support(b, back) ||
           core_support(b, along) < -core_support(a, back);
}

Separation convex_separation(const Convex *a, const Convex *b) {
    Separation core = {-DBL_MAX, {0, 1}};
    find_widest_gap(a, b, 1, &core);
    find_widest_gap(b, a, -1, &core);
    if (core.distance > 0 || a->count + b->count == 2 || apart_end_to_end(a, b)) {
        Vec shortest = vec_sub(b->vertices[0], a->vertices[0]);
        find_nearest(a, b, 1, &shortest);
        find_nearest(b, a, -1, &shortest);
        double length = vec_length(shortest);
        /* Where a face is as good as nearest, its normal is free of the rounding in a tiny gap. */
        if (length > core.distance + 1e-9 * (length + a->radius + b->radius) && length > 0)
            core.normal = vec_scale(shortest, 1 / length);
        core.distance = length;
    }
    core.distance -= a->radius + b->radius;
    return core;
}
