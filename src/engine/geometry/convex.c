#include "engine/geometry/convex.h"

static double core_support(const Rounded *shape, Vec direction) {
    double farthest = -INFINITY;
    for (int i = 0; i < shape->count; i++) {
        farthest = greater(farthest, vec_dot(shape->vertices[i], direction));
    }
    return farthest;
}

double rounded_support(const Rounded *shape, Vec direction) {
    return core_support(shape, direction) + shape->radius;
}

/* The face of `a` that the core of `b` is farthest outside. */
static Separation best_face(const Rounded *a, const Rounded *b) {
    Separation best = {-INFINITY, {0, 1}};
    for (int i = 0; a->count > 1 && i < a->count; i++) {
        Vec normal = edge_normal(a->vertices, a->count, i);
        double distance = -core_support(b, vec_scale(normal, -1)) - vec_dot(normal, a->vertices[i]);
        if (distance > best.distance) best = (Separation){distance, normal};
    }
    return best;
}

double rounded_width(const Rounded *shape) {
    return 2 * shape->radius - (shape->count > 2 ? best_face(shape, shape).distance : 0);
}

/* The shortest vector from an edge of `a` to a vertex of `b`. */
static Vec shortest_to_vertex(const Rounded *a, const Rounded *b) {
    Vec shortest = {INFINITY, 0};
    for (int i = 0; i < a->count; i++) {
        Vec edge = vec_sub(a->vertices[i + 1 < a->count ? i + 1 : 0], a->vertices[i]);
        double squared = vec_dot(edge, edge), inverse = squared > 0 ? 1 / squared : 0;
        for (int j = 0; j < b->count; j++) {
            Vec to = vec_sub(b->vertices[j], a->vertices[i]);
            to = vec_add_scaled(to, edge, -clamp(vec_dot(to, edge) * inverse, 0, 1));
            if (vec_dot(to, to) < vec_dot(shortest, shortest)) shortest = to;
        }
    }
    return shortest;
}

Separation rounded_separation(const Rounded *a, const Rounded *b) {
    Separation best = best_face(a, b), reverse = best_face(b, a);
    if (reverse.distance > best.distance) {
        best = (Separation){reverse.distance, vec_scale(reverse.normal, -1)};
    }
    /* Cores with no inside can lie on one line and yet be apart. */
    bool may_be_apart = best.distance >= 0 || a->count + b->count <= 3;
    if (may_be_apart) {
        Vec forward = shortest_to_vertex(a, b), back = vec_scale(shortest_to_vertex(b, a), -1);
        Vec shortest = vec_dot(back, back) < vec_dot(forward, forward) ? back : forward;
        best.distance = vec_length(shortest);
        if (best.distance > 0) best.normal = vec_scale(shortest, 1 / best.distance);
    }
    best.distance -= a->radius + b->radius;
    return best;
}
