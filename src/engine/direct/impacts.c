/* Bounces. A step ends where a springy contact lands. The impacts are then taken one after another,
 * so that a blow travels down a row of balls, and each is solved together with the joints and dead
 * contacts that hold its bodies. */
#include "engine/direct/direct.h"

/* As shares of the contact's size: the overlap at which a step has missed its landing, and the gap
 * across which a dead contact still braces. */
#define OVERSHOOT 1e-3
#define BRACING_GAP 1e-3
/* Of the blow: the speed by which a brace may be left wrong. */
#define IMPACT_TOLERANCE 1e-6

static double least_speed(const Direct *direct, const DirectContact *contact) {
    double size = direct->laws.items[contact->rows.first].size;
    return greater(contact->threshold, TOO_SLOW * size / direct->problem->model->dt);
}

/* The speed at which a point closes, if it lands within this time and is fast enough to bounce. */
static double striking_speed(const Direct *direct, const DirectContact *contact, int32_t row,
                             double time) {
    double closing = -speed_of_row(direct, row), gap = direct->now.values.items[row],
           size = direct->laws.items[row].size;
    bool lands = gap <= SLOP * size + closing * time && gap > -BURIED * size;
    return lands && closing > least_speed(direct, contact) ? closing : 0;
}

bool impact_is_due(const Direct *direct, bool only_foreseen, double time) {
    for (size_t i = 0; i < direct->contacts.count; i++) {
        const DirectContact *contact = &direct->contacts.items[i];
        for (int32_t row = contact->rows.first;
             contact->restitution > 0 && row < contact->rows.first + contact->points; row++) {
            if ((!only_foreseen || direct->laws.items[row].bouncing) &&
                striking_speed(direct, contact, row, time) > 0)
                return true;
        }
    }
    return false;
}

/* A gap g that closes at a speed v, and with an acceleration a, lands at sqrt(v^2 + 2 a g). */
static double foresee_point(Direct *direct, const DirectContact *contact, int32_t row,
                            double last_step) {
    const Gradient *gradient = &direct->now.gradients.items[row];
    Law *law = &direct->laws.items[row];
    double gain = -(twist_dot(&gradient->a, &direct->bodies.items[contact->a].acceleration) +
                    twist_dot(&gradient->b, &direct->bodies.items[contact->b].acceleration));
    double closing = gain * last_step / 2 - speed_of_row(direct, row),
           gap = direct->now.values.items[row];
    double landing = sqrt(greater(closing * closing + 2 * gain * gap, 0));
    law->bouncing = gap > SLOP * law->size && landing > least_speed(direct, contact);
    return law->bouncing && landing + closing > 0 ? 2 * gap / (landing + closing) : INFINITY;
}

double foresee_impacts(Direct *direct, double last_step) {
    double first = INFINITY;
    for (size_t i = 0; i < direct->contacts.count; i++) {
        const DirectContact *contact = &direct->contacts.items[i];
        for (int point = 0; contact->restitution > 0 && point < contact->points; point++) {
            first = lesser(first,
                           foresee_point(direct, contact, contact->rows.first + point, last_step));
        }
    }
    return first;
}

double share_before_impact(const Direct *direct) {
    double share = 1;
    for (int32_t i = 0; direct->has_restitution && i < direct->system.row_count; i++) {
        double now = direct->now.values.items[i], next = direct->next.values.items[i];
        const Law *law = &direct->laws.items[i];
        if (law->bouncing && next < -OVERSHOOT * law->size)
            share = lesser(share, now / (now - next));
    }
    return share;
}

static bool is_brace(const Direct *direct, int32_t row) {
    const Law *law = &direct->laws.items[row];
    return law->kind == ROW_LOCK ||
           (law->kind == ROW_STOP && direct->now.values.items[row] <= BRACING_GAP * law->size);
}

/* A brace resists any change that would close it, whatever its speed was. */
static void pose_braces(Direct *direct, Span rows) {
    for (int32_t i = rows.first; i < rows.first + rows.count; i++) {
        if (!is_brace(direct, i)) continue;
        Row *row = &direct->rows.items[i];
        double speed = speed_of_row(direct, i);
        bool lock = direct->laws.items[i].kind == ROW_LOCK;
        row->lower = lock ? -INFINITY : 0;
        row->upper = INFINITY;
        row->bias = lock || speed < 0 ? -speed : 0;
    }
}

static void mark_braced(Direct *direct) {
    DirectBody *bodies = direct->bodies.items;
    for (int32_t i = 0; i < direct->system.body_count; i++) bodies[i].braced = false;
    for (size_t i = 0; i < direct->joints.count; i++)
        bodies[direct->joints.items[i].a].braced = bodies[direct->joints.items[i].b].braced = true;
    for (size_t i = 0; i < direct->contacts.count; i++) {
        DirectContact *contact = &direct->contacts.items[i];
        int32_t first = contact->rows.first;
        contact->bounces = 0;
        if (contact->restitution == 0 &&
            (is_brace(direct, first) || is_brace(direct, first + contact->points - 1)))
            bodies[contact->a].braced = bodies[contact->b].braced = true;
    }
    for (int32_t i = direct->system.unknown_count; i < direct->system.body_count; i++)
        bodies[i].braced = false;
}

/* Up to two rows of one contact, each to be brought to a speed by an impulse within bounds. */
typedef struct {
    Span rows;
    double speed[2], lower, upper;
} Blow;

/* Impulses that change the rows' speeds s do the work sum impulse (s + change / 2). With braces,
 * Newton's law can make that positive, and hugely so in a wedge: the blow is then cut back until it
 * is zero, or what a restitution over 1 asks for. */
static void withhold_gain(Direct *direct, double restitution) {
    System *system = &direct->system;
    double linear = 0, quadratic = 0;
    for (int32_t i = 0; i < system->row_count; i++) {
        const Law *law = &direct->laws.items[i];
        if (system->rows[i].impulse == 0) continue;
        double before = speed_along_row(direct, i, direct->free),
               belt = law->kind == ROW_DRAG ? law->drag.speed : 0;
        linear += system->rows[i].impulse * (before - belt);
        quadratic +=
            system->rows[i].impulse * (speed_along_row(direct, i, system->velocity) - before) / 2;
    }
    linear *= greater((1 + restitution) / 2, 1);
    if (!(linear + quadratic > 0)) return;
    double share = linear < 0 ? -linear / quadratic : 0;
    for (int32_t i = 0; i < system->row_count; i++) system->rows[i].impulse *= share;
    for (int32_t i = 0; i < system->unknown_count; i++) {
        Twist kept = direct->free[i];
        twist_add_scaled(&kept, &direct->free[i], -share);
        twist_add_scaled(&kept, &system->velocity[i], share);
        system->velocity[i] = kept;
    }
}

static double strike_braced(Direct *direct, Blow blow, double restitution) {
    pose_instant(direct);
    for (size_t i = 0; i < direct->joints.count; i++)
        pose_braces(direct, direct->joints.items[i].rows);
    for (size_t i = 0; i < direct->contacts.count; i++) {
        if (direct->contacts.items[i].restitution == 0)
            pose_braces(direct, direct->contacts.items[i].rows);
    }
    Row *rows = &direct->rows.items[blow.rows.first];
    for (int i = 0; i < blow.rows.count; i++) {
        rows[i].bias = -blow.speed[i];
        rows[i].lower = blow.lower;
        rows[i].upper = blow.upper;
    }
    const SystemKernels *kernels = direct->problem->env->kernels->system;
    kernels->begin(&direct->system);
    double scale = direct->system.scale, tolerance = IMPACT_TOLERANCE * scale;
    direct->bounded |= !kernels->refine(
        &direct->system,
        &(Accuracy){{tolerance, tolerance}, DOUBTFUL * scale, MOST_ITERATIONS, false, true});
    withhold_gain(direct, restitution);
    tally_impulses(direct);
    return rows[0].impulse + (blow.rows.count > 1 ? rows[1].impulse : 0);
}

/* With two points the first is guessed from the unclamped answer, and then each is solved. */
static double strike_free(Direct *direct, DirectContact *contact, Blow blow) {
    int32_t first = blow.rows.first, last = first + blow.rows.count - 1;
    const Gradient *one = &direct->now.gradients.items[first],
                   *other = &direct->now.gradients.items[last];
    double own = coupling_of(direct, contact->a, contact->b, one, one),
           wanted = blow.speed[0] - speed_of_row(direct, first);
    double impulses[2] = {clamp(wanted / own, blow.lower, blow.upper), 0};
    if (last > first) {
        double second = coupling_of(direct, contact->a, contact->b, other, other),
               shared = coupling_of(direct, contact->a, contact->b, one, other);
        double also = blow.speed[1] - speed_of_row(direct, last),
               determinant = own * second - shared * shared;
        double guess = determinant > 1e-9 * own * second
                           ? (second * wanted - shared * also) / determinant
                           : impulses[0] / 2;
        impulses[1] = greater((also - shared * greater(guess, 0)) / second, 0);
        impulses[0] = greater((wanted - shared * impulses[1]) / own, 0);
    }
    Twist on_a = {0}, on_b = {0};
    for (int i = 0; i <= (last > first); i++) {
        twist_add_scaled(&on_a, &one[i].a, impulses[i]);
        twist_add_scaled(&on_b, &one[i].b, impulses[i]);
        direct->laws.items[first + i].total += impulses[i];
    }
    for (int side = 0; side < 2; side++) {
        int32_t slot = side ? contact->b : contact->a;
        const Twist *impulse = side ? &on_b : &on_a, *inverse = &direct->inverse_mass[slot];
        twist_add_scaled(side ? &contact->on_b : &contact->on_a, impulse, 1);
        twist_add_scaled(&direct->system.velocity[slot],
                         &(Twist){impulse->x * inverse->x, impulse->y * inverse->y,
                                  impulse->angle * inverse->angle, 0},
                         1);
    }
    return impulses[0] + impulses[1];
}

static double strike(Direct *direct, DirectContact *contact, Blow blow) {
    bool braced =
        direct->bodies.items[contact->a].braced || direct->bodies.items[contact->b].braced;
    return braced ? strike_braced(direct, blow, contact->restitution)
                  : strike_free(direct, contact, blow);
}

/* Newton's law of restitution, and then Coulomb's friction: each can only take energy away. */
static bool bounce(Direct *direct, DirectContact *contact, double time) {
    int32_t first = contact->rows.first, friction = first + contact->points;
    double closing[2] = {striking_speed(direct, contact, first, time), 0};
    if (contact->points == 2) closing[1] = striking_speed(direct, contact, first + 1, time);
    if (closing[0] == 0 && closing[1] == 0) return false;
    Blow blow = {
        {first + (closing[0] == 0), (closing[0] > 0) + (closing[1] > 0)},
        {contact->restitution * closing[closing[0] == 0], contact->restitution * closing[1]},
        0,
        INFINITY};
    double pressure = strike(direct, contact, blow);
    if (contact->has_friction && pressure > 0) {
        double bound = direct->rows.items[friction].friction * pressure;
        strike(direct, contact,
               (Blow){{friction, 1}, {direct->laws.items[friction].drag.speed, 0}, -bound, bound});
    }
    contact->bounced = true;
    direct->bounces++;
    return true;
}

/* Returns whether any bounced. */
static bool take_round(Direct *direct, double time, bool only_square) {
    const Problem *problem = direct->problem;
    bool any = false;
    for (size_t i = 0; i < direct->contacts.count; i++) {
        DirectContact *contact = &direct->contacts.items[i];
        if (!(contact->restitution > 0) ||
            !may_bounce_again(contact->restitution, contact->bounces) ||
            (only_square && !meets_squarely(problem->model, &problem->contacts[contact->item])))
            continue;
        bool bounced = bounce(direct, contact, time);
        contact->bounces += bounced;
        any |= bounced;
    }
    direct->system.work += 3.0 * (double)direct->contacts.count;
    return any;
}

void resolve_direct_impacts(Direct *direct, double time) {
    pose_instant(direct);
    mark_braced(direct);
    take_round(direct, time, true);
    bool any = true;
    for (int round = 0; any && round < MOST_BOUNCE_ROUNDS && has_work_left(direct); round++)
        any = take_round(direct, time, false);
    direct->out_of_bounces |= any;
    keep_velocities(direct);
}
