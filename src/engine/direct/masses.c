/* What a kick takes each body's mass to be: its own, and more for damping and for taut joints. */
#include "engine/direct/direct.h"

void measure_tension(Direct *direct) {
    DirectBody *bodies = direct->bodies.items;
    for (int32_t i = 0; i < direct->system.body_count; i++) {
        bodies[i].tension = 0;
        bodies[i].was_added = -bodies[i].inertia;
    }
    for (size_t i = 0; i < direct->joints.count; i++) {
        DirectJoint *joint = &direct->joints.items[i];
        Vec force = {0, 0};
        for (int32_t row = joint->rows.first; row < joint->rows.first + joint->rows.count; row++) {
            const Twist *push = &direct->now.gradients.items[row].b;
            force = vec_add_scaled(force, (Vec){push->x, push->y}, direct->laws.items[row].force);
        }
        joint->load = vec_length(force);
        bodies[joint->a].was_added += joint->load_impulse * joint->lever_a;
        bodies[joint->b].was_added += joint->load_impulse * joint->lever_b;
        bodies[joint->a].tension += joint->load * joint->lever_a;
        bodies[joint->b].tension += joint->load * joint->lever_b;
    }
}

/* The share of a decay z = damping x time that is taken implicitly. With this one,
 * (1 - (1 - share) z) / (1 + share z) is exp(-z) to third order, and a steady speed is exact. */
static double implicit_share(double decay) { return 0.5 + decay / (12 + 2 * decay); }

/* Damping acts as more mass, and a drag from the velocity that the body had. */
static void damp(const DirectBody *body, double time, Twist *mass, Twist *gain) {
    double linear = body->linear_damping * time, angular = body->angular_damping * time;
    double heavier = 1 + implicit_share(linear) * linear;
    gain->x = (gain->x - linear * body->previous.x) / heavier;
    gain->y = (gain->y - linear * body->previous.y) / heavier;
    gain->angle -= angular * body->previous.angle;
    mass->x = mass->y = body->mass * heavier;
    mass->angle += body->inertia * implicit_share(angular) * angular;
}

/* A taut joint pulls a body's angle straight with stiffness K. The leapfrog is stable only while
 * K h^2 < 4 I, so the inertia is raised to K h^2 / 2 if it is less. New inertia starts at rest, so
 * that it can only take energy, unless it is small beside m r^2 about the joint. Returns the
 * angular momentum that this withholds. */
static double add_inertia(DirectBody *body, Kick kick, Twist *mass) {
    double small = body->mass * body->lever * body->lever / 10;
    body->newly_added =
        kick.after > 0 ? greater(body->added - greater(body->was_added, small), 0) : 0;
    mass->angle += body->added;
    return body->newly_added * body->previous.angle;
}

static void pose_heavier_body(Direct *direct, int32_t slot, Kick kick, Twist gain) {
    DirectBody *body = &direct->bodies.items[slot];
    Twist mass = {body->mass, body->mass, body->inertia, 0};
    if (body->is_damped) damp(body, time_of(kick), &mass, &gain);
    double impulse = gain.angle * body->inertia - add_inertia(body, kick, &mass);
    set_mass(direct, slot, mass.x, mass.angle);
    direct->free[slot] =
        (Twist){body->previous.x + gain.x, body->previous.y + gain.y,
                body->previous.angle + impulse * direct->inverse_mass[slot].angle, 0};
    direct->has_added |= body->added > 0;
}

void pose_bodies(Direct *direct, Kick kick) {
    double time = time_of(kick), step = kick.after > 0 ? kick.after : kick.before;
    double drop = step * step / 2;
    direct->has_added = false;
    DirectBody *body = direct->bodies.items;
    for (int32_t i = 0, count = direct->system.unknown_count; i < count; i++, body++) {
        Twist gain = {body->acceleration.x * time, body->acceleration.y * time,
                      body->acceleration.angle * time, 0};
        double added = body->tension * drop - body->inertia, before = body->added;
        if (body->is_damped || greater(added, before) > 0) {
            body->added = greater(added, 0);
            pose_heavier_body(direct, i, kick, gain);
            continue;
        }
        direct->free[i] = (Twist){body->previous.x + gain.x, body->previous.y + gain.y,
                                  body->previous.angle + gain.angle, 0};
    }
}

/* The angular impulse that went into the added inertia is its joints' doing, by their shares. */
static double added_impulse(const Direct *direct, int32_t slot, double tension) {
    const DirectBody *body = &direct->bodies.items[slot];
    if (body->added == 0) return 0;
    return ((body->added - body->newly_added) * body->previous.angle -
            body->added * direct->system.velocity[slot].angle) *
           (tension / body->tension);
}

static void account_damping(Direct *direct, double time) {
    const DirectBody *body = &direct->bodies.items[direct->watched];
    const Twist *from = &body->previous, *to = &direct->system.velocity[direct->watched];
    double linear = body->linear_damping * time, angular = body->angular_damping * time;
    Vec mean = vec_mix((Vec){from->x, from->y}, (Vec){to->x, to->y}, implicit_share(linear));
    direct->damped.x -= linear * mean.x;
    direct->damped.y -= linear * mean.y;
    direct->damped.angle -=
        angular * (from->angle + implicit_share(angular) * (to->angle - from->angle));
}

void account_for_masses(Direct *direct, Kick kick) {
    for (size_t i = 0; kick.after > 0 && i < direct->joints.count; i++)
        direct->joints.items[i].load_impulse =
            direct->joints.items[i].load * (kick.after * kick.after / 2);
    for (size_t i = 0; direct->has_added && i < direct->joints.count; i++) {
        DirectJoint *joint = &direct->joints.items[i];
        joint->on_a.angle += added_impulse(direct, joint->a, joint->load * joint->lever_a);
        joint->on_b.angle += added_impulse(direct, joint->b, joint->load * joint->lever_b);
    }
    if (direct->watched != PHYS2D_NONE) account_damping(direct, time_of(kick));
}
