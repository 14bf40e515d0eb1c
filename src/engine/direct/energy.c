/* An island's energy, by which a step's error is scaled and a whole stage is checked. */
#include "engine/direct/direct.h"

#include <float.h>

/* Of the energy scale that it had: the leapfrog's energy wavers by far less in a stage. */
#define MOST_GAIN 0.05
/* In speeds of the support or belt that drives it: the mean speed that an island may be given in a
 * stage. An elastic blow gives 2. */
#define MOST_THROW 4.0

static double twice_spin_energy(const DirectBody *body, double spin) {
    return body->inertia < NO_TURNING ? body->inertia * spin * spin : 0;
}

double energy_scale(const Direct *direct) {
    const Twist *velocity = direct->system.velocity,
                *frame = &velocity[higher_of(direct->support, 0)];
    double energy = 0, mass = 0, nominal = DBL_MIN;
    Vec momentum = {0, 0};
    for (int32_t i = 0; i < direct->system.unknown_count; i++) {
        const DirectBody *body = &direct->bodies.items[i];
        Vec linear = {velocity[i].x - frame->x, velocity[i].y - frame->y};
        energy += body->mass * vec_dot(linear, linear) + twice_spin_energy(body, velocity[i].angle);
        momentum = vec_add_scaled(momentum, linear, body->mass);
        mass += body->mass;
    }
    for (size_t i = 0; i < direct->contacts.count; i++) {
        const Law *law = &direct->laws.items[direct->contacts.items[i].rows.first];
        nominal += law->force * law->size;
    }
    if (direct->support == PHYS2D_NONE)
        energy = greater(energy - vec_dot(momentum, momentum) / mass, 0);
    return energy + direct->nominal_energy + NOMINAL_TRAVEL * nominal;
}

static double kinetic_energy(const Direct *direct) {
    double twice = 0;
    for (int32_t i = 0; i < direct->system.unknown_count; i++) {
        const DirectBody *body = &direct->bodies.items[i];
        const Twist *velocity = &direct->system.velocity[i];
        twice += body->mass * (velocity->x * velocity->x + velocity->y * velocity->y) +
                 twice_spin_energy(body, velocity->angle);
    }
    return twice / 2;
}

/* Its springs', and that of its forces since it was loaded. */
static double potential_energy(const Direct *direct) {
    double energy = 0;
    for (int32_t i = 0; direct->has_springs && i < direct->system.row_count; i++) {
        const Law *law = &direct->laws.items[i];
        double stretch = direct->now.values.items[i];
        if (law->kind == ROW_SPRING) energy += law->spring.stiffness * stretch * stretch / 2;
    }
    for (int32_t i = 0; i < direct->system.unknown_count; i++) {
        const DirectBody *body = &direct->bodies.items[i];
        const Twist *push = &body->acceleration;
        const Travel *travel = &direct->now.travel.items[i];
        energy -= body->mass * (push->x * travel->shift.x + push->y * travel->shift.y);
        if (body->inertia < NO_TURNING) energy -= body->inertia * push->angle * travel->turn;
    }
    return energy;
}

double energy_of(const Direct *direct) { return kinetic_energy(direct) + potential_energy(direct); }

void enter_work(Direct *direct) {
    const System *system = &direct->system;
    Audit *audit = &direct->audit;
    for (int32_t i = 0; i < system->row_count; i++) {
        const Row *row = &system->rows[i];
        const Law *law = &direct->laws.items[i];
        if (row->impulse == 0) continue;
        double own = law->kind == ROW_DRAG ? law->drag.speed : 0;
        double drive = law->normal_count > 0 ? own : 0;
        if (row->a > system->unknown_count)
            drive -= twist_dot(&system->gradients[i].a, &system->velocity[row->a]);
        if (row->b > system->unknown_count)
            drive -= twist_dot(&system->gradients[i].b, &system->velocity[row->b]);
        audit->budget += row->impulse * (law->normal_count > 0 ? drive : drive + own);
        audit->driven += row->impulse * drive;
        audit->drive_speed = greater(audit->drive_speed, fabs(drive));
    }
}

/* Nothing stalls a support or a belt, so a wedge that it drives can call up any force. */
static bool was_thrown(const Direct *direct) {
    const Audit *audit = &direct->audit;
    if (!(audit->driven > 0)) return false;
    double energy = kinetic_energy(direct), own = greater(energy - audit->driven, 0);
    return sqrt(energy) - sqrt(own) >
           MOST_THROW * audit->drive_speed * sqrt(direct->total_mass / 2);
}

bool passes_audit(const Direct *direct) {
    double gain = energy_of(direct) - direct->audit.budget;
    return !(gain > 0 && gain > MOST_GAIN * (energy_scale(direct) - 2 * gain)) &&
           !was_thrown(direct);
}
