#include "engine/geometry/moments.h"

#include "engine/geometry/convex.h"
#include "engine/support/arithmetic.h"

/* Moments about a part's own point, moved so that the point lies at `place`. */
static Moments placed_at(Vec place, Moments own) {
    return (Moments){own.amount, vec_add_scaled(own.first, place, own.amount),
                     own.second + 2 * vec_dot(place, own.first) +
                         own.amount * vec_dot(place, place)};
}

/* Its third corner is the origin. */
static Moments triangle(Vec a, Vec b) {
    double area = vec_cross(a, b) / 2;
    return (Moments){area, vec_scale(vec_add(a, b), area / 3),
                     area * (vec_dot(a, a) + vec_dot(a, b) + vec_dot(b, b)) / 6};
}

/* A strip to the right of the line from a to b, with the given amount for each unit of length. */
static Moments strip(Vec a, Vec b, double width, double per_length) {
    double length = vec_distance(a, b), amount = length * per_length;
    Vec middle = vec_add_scaled(vec_mix(a, b, 0.5), vec_unit(vec_right(vec_sub(b, a))), width / 2);
    return placed_at(middle,
                     (Moments){amount, {0, 0}, amount * (length * length + width * width) / 12});
}

static Moments sector(Vec center, double radius, double angle, Vec from, Vec to) {
    double squared = radius * radius;
    Vec first = vec_scale(vec_right(vec_sub(to, from)), squared * radius / 3);
    return placed_at(center, (Moments){angle * squared / 2, first, angle * squared * squared / 4});
}

static Moments rounded_corner(const Outline *outline, int index, Vec origin) {
    const Vec *points = outline->points.items;
    int count = (int)outline->points.count;
    Vec from = edge_normal(points, count, (index + count - 1) % count);
    Vec to = edge_normal(points, count, index);
    double angle = count <= 2 ? 2 * PI / count : angle_of(vec_unrotate(to, from));
    return sector(vec_sub(points[index], origin), outline->radius, angle, from, to);
}

Moments outline_moments(const Outline *outline, Vec origin) {
    int count = (int)outline->points.count;
    Moments sum = {0};
    for (int i = 0; i < (outline->filled ? count : count - 1); i++) {
        Vec a = vec_sub(outline->points.items[i], origin);
        Vec b = vec_sub(outline->points.items[(i + 1) % count], origin);
        if (!outline->filled) add_moments(&sum, strip(a, b, 0, 1), 1);
        if (outline->filled && count > 2) add_moments(&sum, triangle(a, b), 1);
        if (outline->radius > 0) {
            if (count > 1) add_moments(&sum, strip(a, b, outline->radius, outline->radius), 1);
            add_moments(&sum, rounded_corner(outline, i, origin), 1);
        }
    }
    return sum;
}
