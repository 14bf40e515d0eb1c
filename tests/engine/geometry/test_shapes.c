#include "engine/rig.h"

static phys2d_mass compiled_mass(void) {
    start_scene();
    return phys2d_body_mass(rig.model, 0);
}

static void expect_mass(double mass, double inertia) {
    phys2d_mass found = compiled_mass();
    CLOSE(found.mass, mass, 1e-6);
    CLOSE(found.inertia, inertia, 1e-6);
}

START_TEST(masses_match_their_closed_forms) {
    begin_scene(PHYS2D_SUBSTEP);
    shape_in(add_ball(0, 0, 2))->material.density = 3;
    expect_mass(12 * PI, 24 * PI);
    rig.bodies[0].mass = 5;
    expect_mass(5, 10);
    rig.bodies[0].fixed_rotation = true;
    expect_mass(5, 0);
    rig.bodies[0].type = PHYS2D_KINEMATIC;
    expect_mass(0, 0);

    begin_scene(PHYS2D_SUBSTEP);
    phys2d_shape *shape = shape_in(add_box(0, 0, 1.5, 2));
    expect_mass(12, 25);
    shape->type = PHYS2D_AABB;
    expect_mass(12, 0);
    shape->type = PHYS2D_CAPSULE;
    shape->b.x = 4;
    shape->radius = 1;
    expect_mass(8 + PI, 8 * 20.0 / 12 + PI * 4.5 + 16.0 / 3);
    shape->trigger = true;
    CLOSE(compiled_mass().mass, 1, 0);
}
END_TEST

START_TEST(several_shapes_add_up_about_their_common_centre) {
    phys2d_shape ends[] = {phys2d_default_shape(PHYS2D_CIRCLE),
                           phys2d_default_shape(PHYS2D_CIRCLE)};
    ends[0].radius = ends[1].radius = 1;
    ends[1].offset.x = 4;
    ends[1].material.density = 3;
    begin_scene(PHYS2D_SUBSTEP);
    phys2d_body *body = add_ball(0, 0, 1);
    body->shapes = ends;
    body->shape_count = 2;
    expect_mass(4 * PI, PI * (2 + 9 + 3));
    NEAR(compiled_mass().center.x, 3, 1e-6);
}
END_TEST

/* Whether a point is inside an outline of either winding, or within `radius` of it. */
static bool covers(const Vec *corners, int count, double radius, Vec point) {
    bool inside = false;
    for (int i = 0; i < count; i++) {
        Vec a = corners[i], b = corners[(i + 1) % count], edge = vec_sub(b, a);
        if ((a.y > point.y) != (b.y > point.y)) {
            inside ^= point.x < a.x + edge.x * (point.y - a.y) / edge.y;
        }
        if (radius == 0) continue;
        double along = vec_dot(vec_sub(point, a), edge) / vec_dot(edge, edge);
        if (vec_distance(point, vec_mix(a, b, clamp(along, 0, 1))) < radius) return true;
    }
    return inside;
}

/* Against a sum over a grid that is turned, so that it lines up with no edge. */
static void expect_integral(const Vec *corners, int count, const phys2d_shape *shape) {
    const double cell = 0.0125;
    Vec first = {0, 0}, rotation = {cos(shape->angle), sin(shape->angle)};
    double area = 0, second = 0;
    for (int row = -140; row <= 140; row++) {
        for (int column = -140; column <= 140; column++) {
            Vec point = vec_rotate((Vec){column * cell, row * cell}, (Vec){cos(0.5), sin(0.5)});
            if (!covers(corners, count, shape->radius, point)) continue;
            point = vec_add(shape->offset, vec_rotate(point, rotation));
            area += cell * cell;
            first = vec_add_scaled(first, point, cell * cell);
            second += vec_dot(point, point) * cell * cell;
        }
    }
    phys2d_mass mass = compiled_mass();
    CLOSE(mass.mass, area, 0.005);
    NEAR(vec_distance(mass.center, vec_scale(first, 1 / area)), 0, 0.005);
    CLOSE(mass.inertia, second - vec_dot(first, first) / area, 0.01);
}

START_TEST(masses_match_numerical_integration) {
    static const struct {
        phys2d_shape_type type;
        int count;
        double radius;
        Vec corners[6];
    } cases[] = {
        {PHYS2D_BOX, 4, 0, {{-1, -0.5}, {1, -0.5}, {1, 0.5}, {-1, 0.5}}},
        {PHYS2D_BOX, 4, 0.4, {{-1, -0.5}, {1, -0.5}, {1, 0.5}, {-1, 0.5}}},
        {PHYS2D_CAPSULE, 2, 0.45, {{-0.3, -0.8}, {0.9, 0.4}}},
        {PHYS2D_POLYGON, 3, 0, {{-1, 0}, {0.2, 1}, {1, -0.6}}},
        {PHYS2D_POLYGON, 3, 0.3, {{-1, 0}, {0.2, 1}, {1, -0.6}}},
        {PHYS2D_POLYGON, 6, 0, {{-1, -1}, {1, -1}, {1, -0.4}, {0, -0.4}, {0, 1}, {-1, 1}}},
        {PHYS2D_POLYGON, 6, 0.1, {{-1, -1}, {1, -1}, {1, -0.4}, {0, -0.4}, {0, 1}, {-1, 1}}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        begin_scene(PHYS2D_SUBSTEP);
        phys2d_shape *shape =
            shape_in(add_outline(cases[i].type, cases[i].corners, cases[i].count));
        shape->half_size = (Vec){1, 0.5};
        shape->a = cases[i].corners[0];
        shape->b = cases[i].corners[1];
        shape->radius = cases[i].radius;
        shape->offset = (Vec){0.7, -0.2};
        shape->angle = 0.9;
        expect_integral(cases[i].corners, cases[i].count, shape);
    }
}
END_TEST

static double signed_area(const Vec *corners, int count) {
    double twice = 0;
    for (int i = 0; i < count; i++) twice += vec_cross(corners[i], corners[(i + 1) % count]);
    return twice / 2;
}

static void expect_exact_split(const Vec *corners, int count, uint64_t *seed) {
    begin_scene(PHYS2D_SUBSTEP);
    add_outline(PHYS2D_POLYGON, corners, (size_t)count);
    double right = fabs(signed_area(corners, count)), area = 0;
    CLOSE(compiled_mass().mass, right, 1e-5);
    Vec probe = {random_between(seed, -1, 1), 0};
    probe.y = random_between(seed, -1, 1);
    int holders = 0;
    for (int i = 0; i < phys2d_piece_count(rig.model, 0); i++) {
        phys2d_piece piece = phys2d_get_piece(rig.model, 0, i);
        int sides = piece.vertex_count;
        BETWEEN(sides, 3, PHYS2D_MAX_PIECE_VERTICES);
        for (int k = 0; k < sides; k++) {
            Vec corner = piece.vertices[(k + 1) % sides];
            Vec in = vec_sub(corner, piece.vertices[k]);
            BETWEEN(vec_cross(in, vec_sub(piece.vertices[(k + 2) % sides], corner)), -1e-6,
                    INFINITY);
        }
        area += signed_area(piece.vertices, sides);
        holders += covers(piece.vertices, sides, 0, probe);
    }
    CLOSE(area, right, 1e-5);
    NEAR(holders, covers(corners, count, 0, probe), 0);
}

START_TEST(random_stars_split_into_convex_pieces) {
    uint64_t seed = 7;
    for (int round = 0; round < 500; round++) {
        Vec corners[60];
        int count = 4 + random_below(&seed, 56);
        for (int i = 0; i < count; i++) {
            double angle = (round % 2 ? 2 : -2) * PI * (i + random_between(&seed, 0, 0.8)) / count;
            double radius = round % 5 ? random_between(&seed, 0.2, 2) : 1;
            corners[i] = (Vec){radius * cos(angle), radius * sin(angle)};
        }
        expect_exact_split(corners, count, &seed);
    }
}
END_TEST

/* Whole numbers give many corners in line, and repeated ones. */
START_TEST(random_skylines_split_into_convex_pieces) {
    uint64_t seed = 9;
    for (int round = 0; round < 500; round++) {
        Vec corners[48];
        int columns = 2 + random_below(&seed, 10), count = 4 * columns;
        for (int i = 0; i < columns; i++) {
            double top = 1 + random_below(&seed, 3), bottom = -random_below(&seed, 3);
            for (int side = 0; side < 2; side++) {
                corners[2 * i + side] = (Vec){i + side - 1, top};
                corners[count - 1 - 2 * i - side] = (Vec){i + side - 1, bottom};
            }
        }
        expect_exact_split(corners, count, &seed);
    }
}
END_TEST

SUITE(engine_shapes, masses_match_their_closed_forms,
      several_shapes_add_up_about_their_common_centre, masses_match_numerical_integration,
      random_stars_split_into_convex_pieces, random_skylines_split_into_convex_pieces)
