#include "engine/geometry/outline.h"

#include "engine/support/error.h"

/* Points nearer than this share of the outline's extent are one point. */
#define WELD_TOLERANCE 1e-9

static bool spans_overlap(double a, double b, double c, double d) {
    return lesser(a, b) <= greater(c, d) && lesser(c, d) <= greater(a, b);
}

bool segments_meet(Vec a, Vec b, Vec c, Vec d) {
    return spans_overlap(a.x, b.x, c.x, d.x) && spans_overlap(a.y, b.y, c.y, d.y) &&
           side_of(a, b, c) * side_of(a, b, d) <= 0 && side_of(c, d, a) * side_of(c, d, b) <= 0;
}

static bool set_points(Outline *outline, const Vec *points, size_t count) {
    if (!array_reserve(&outline->points, count + 1)) return false;
    for (size_t i = 0; i < count; i++) outline->points.items[i] = points[i];
    outline->points.count = count;
    return true;
}

static bool copy_points(const phys2d_shape *shape, Outline *outline) {
    Vec half = shape->half_size;
    switch (shape->type) {
    case PHYS2D_CIRCLE: return set_points(outline, &(Vec){0, 0}, 1);
    case PHYS2D_BOX:
    case PHYS2D_AABB:
        return set_points(
            outline, (Vec[]){{-half.x, -half.y}, {half.x, -half.y}, half, {-half.x, half.y}}, 4);
    case PHYS2D_CAPSULE:
    case PHYS2D_SEGMENT: return set_points(outline, (Vec[]){shape->a, shape->b}, 2);
    default: return set_points(outline, shape->vertices, (size_t)shape->vertex_count);
    }
}

static void drop_repeats(Outline *outline, bool closed) {
    Vec *points = outline->points.items;
    double extent = 0;
    for (size_t i = 1; i < outline->points.count; i++) {
        extent = greater(extent, vec_distance(points[i], points[0]));
    }
    size_t kept = 1;
    for (size_t i = 1; i < outline->points.count; i++) {
        if (vec_distance(points[i], points[kept - 1]) > WELD_TOLERANCE * extent) {
            points[kept++] = points[i];
        }
    }
    if (closed && kept > 1 &&
        vec_distance(points[0], points[kept - 1]) <= WELD_TOLERANCE * extent) {
        kept--;
    }
    outline->points.count = kept;
}

static void drop_straight_corners(Outline *outline) {
    Vec *points = outline->points.items;
    size_t count = outline->points.count, kept = 0;
    for (size_t i = 0; i < count; i++) {
        Vec in = vec_sub(points[i], points[kept ? kept - 1 : count - 1]);
        Vec out = vec_sub(points[i + 1 < count ? i + 1 : 0], points[i]);
        if (fabs(vec_cross(in, out)) >= WELD_TOLERANCE * vec_dot(in, out)) {
            points[kept++] = points[i];
        }
    }
    outline->points.count = kept;
}

static bool crosses_itself(const Vec *points, size_t count) {
    for (size_t i = 0; i + 2 < count; i++) {
        for (size_t j = i + 2; j < (i ? count : count - 1); j++) {
            if (segments_meet(points[i], points[i + 1], points[j], points[(j + 1) % count])) {
                return true;
            }
        }
    }
    return false;
}

static bool tidy_polygon(Outline *outline, phys2d_error *error) {
    drop_repeats(outline, true);
    drop_straight_corners(outline);
    Vec *points = outline->points.items;
    size_t count = outline->points.count;
    if (crosses_itself(points, count)) {
        return refuse(error, PHYS2D_INVALID, "vertices", "the outline crosses itself");
    }
    double area = 0, extent = 0;
    for (size_t i = 1; i + 1 < count; i++) {
        area += side_of(points[0], points[i], points[i + 1]);
        extent = greater(extent, vec_distance(points[0], points[i]));
    }
    if (fabs(area) <= WELD_TOLERANCE * extent * extent) {
        return refuse(error, PHYS2D_INVALID, "vertices", "the outline encloses no area");
    }
    for (size_t i = 0; area < 0 && i < count / 2; i++) {
        Vec first = points[i];
        points[i] = points[count - 1 - i];
        points[count - 1 - i] = first;
    }
    return true;
}

static bool tidy_line(const phys2d_shape *shape, Outline *outline, phys2d_error *error) {
    bool loop = shape->type == PHYS2D_CHAIN && shape->loop;
    drop_repeats(outline, loop);
    if (outline->points.count < 2 && shape->type != PHYS2D_CAPSULE) {
        return refuse(error, PHYS2D_INVALID, shape->type == PHYS2D_CHAIN ? "vertices" : "b",
                      "it has no length");
    }
    if (loop && outline->points.count > 2) {
        outline->points.items[outline->points.count++] = outline->points.items[0];
    }
    return true;
}

bool outline_of_shape(const phys2d_shape *shape, Outline *outline, phys2d_error *error) {
    if (!copy_points(shape, outline)) return refuse_for_memory(error);
    outline->filled = shape->type != PHYS2D_SEGMENT && shape->type != PHYS2D_CHAIN;
    outline->radius = outline->filled ? shape->radius : 0;
    if (shape->type == PHYS2D_POLYGON && !tidy_polygon(outline, error)) return false;
    if ((!outline->filled || shape->type == PHYS2D_CAPSULE) && !tidy_line(shape, outline, error)) {
        return false;
    }
    Vec rotation = shape->angle == 0 ? (Vec){1, 0} : phys2d_direction(shape->angle);
    for (size_t i = 0; i < outline->points.count; i++) {
        Vec *point = &outline->points.items[i];
        *point = vec_add(shape->offset, vec_rotate(*point, rotation));
    }
    return true;
}
