/* Gives a solved island back to the world. */
#include "engine/direct/direct.h"

/* Of the speed that forces would give a free body in the stage: slower than this is still. */
#define STILL 1e-5
/* Of that speed, and in residuals of the Newton method: slower than both is the solver's noise. */
#define QUIET 3e-3
#define NOISE 16.0
/* Of a size, in a stage. Under top-down friction there is no force to compare with, and what the
 * solver leaves of a speed would shrink for ever. */
#define SPENT 1e-12

/* Whether its supports are still, and each body's first, last and mean speeds add up to no more. */
static bool stays_within(const Direct *direct, double duration, double still) {
    if (has_moving_support(direct)) return false;
    double rate = 1 / duration;
    for (int32_t i = 0; i < direct->system.unknown_count; i++) {
        const DirectBody *body = &direct->bodies.items[i];
        const Motion *start = &direct->problem->motion[body->body];
        const Travel *travel = &direct->now.travel.items[i];
        const Twist *end = &direct->system.velocity[i];
        double linear = fabs(start->velocity.x) + fabs(start->velocity.y) + fabs(end->x) +
                        fabs(end->y) + (fabs(travel->shift.x) + fabs(travel->shift.y)) * rate;
        double angular = fabs(start->spin) + fabs(end->angle) + fabs(travel->turn) * rate;
        if (!(linear + angular * body->size <= still)) return false;
    }
    return true;
}

bool is_in_equilibrium(const Direct *direct, double duration) {
    double scale = direct->system.scale;
    Residual residual = direct->system.residual;
    bool converged = residual.impulse <= DOUBTFUL * scale && residual.speed <= 10 * STILL * scale;
    if (!(converged || direct->has_couplings)) return false;
    double still = greater(converged ? STILL * direct->strongest * duration : 0,
                           direct->has_couplings ? SPENT * direct->least_size / duration : 0);
    return stays_within(direct, duration, still);
}

/* The residual comes and goes, so a slow stage in which it is too small to blame counts neither
 * way. */
int32_t count_quiet(const Direct *direct, int32_t so_far) {
    double duration = direct->problem->stage->duration;
    if (!stays_within(direct, duration, QUIET * direct->strongest * duration)) return 0;
    return so_far + stays_within(direct, duration, NOISE * direct->system.residual.speed);
}

/* The sweep gives COMPLIANCE h^2 / 2 for each unit of the acceleration that a row's force makes. */
double error_if_swept(const Direct *direct) {
    double step = direct->problem->stage->duration / direct->problem->model->iterations, most = 0;
    for (int32_t i = 0; i < direct->system.row_count; i++) {
        const Law *law = &direct->laws.items[i];
        if (law->kind != ROW_LOCK && law->kind != ROW_STOP) continue;
        most = greater(most, fabs(law->force) * direct->rows.items[i].response * law->per_size);
    }
    return COMPLIANCE / 2 * step * step * most;
}

/* Slower, by mass, than a tenth of what forces would give a free body in the stage. */
bool is_calm(const Direct *direct) {
    double sum = 0;
    for (int32_t i = 0; i < direct->system.unknown_count; i++) {
        const DirectBody *body = &direct->bodies.items[i];
        const Twist *velocity = &direct->system.velocity[i];
        sum += body->mass * (fabs(velocity->x) + fabs(velocity->y) -
                             0.1 * direct->problem->stage->duration *
                                 (fabs(body->acceleration.x) + fabs(body->acceleration.y)));
    }
    return sum <= 0;
}

/* How far a lock is open, or a stop is passed. */
static double error_of_row(const Law *law, double value) {
    return law->kind == ROW_LOCK ? fabs(value) : (law->kind == ROW_STOP ? -value : 0);
}

Shortfall shortfall_of(const Direct *direct) {
    const Law *laws = direct->laws.items;
    const double *values = direct->now.values.items;
    double most = 0;
    ptrdiff_t worst = 0;
    for (ptrdiff_t i = 0, count = direct->system.row_count; i < count; i++) {
        double share = error_of_row(&laws[i], values[i]) * laws[i].per_size;
        worst = share > most ? i : worst;
        most = greater(share, most);
    }
    if (most == 0) return (Shortfall){0};
    const Row *row = &direct->rows.items[worst];
    int32_t lighter =
        direct->inverse_mass[row->a].x > direct->inverse_mass[row->b].x ? row->a : row->b;
    return (Shortfall){(float)most, (float)fabs(values[worst]), direct->bodies.items[lighter].body};
}

void hold_still(Direct *direct, double time) {
    for (int32_t i = 0; i < direct->system.row_count; i++) {
        direct->rows.items[i].impulse = direct->laws.items[i].force * time;
    }
    tally_impulses(direct);
}

static void store_joint(const Direct *direct, const DirectJoint *joint) {
    JointCache *cache = &direct->problem->joint_cache[joint->item];
    *cache = (JointCache){.load_impulse = (float)joint->load_impulse};
    for (int32_t i = joint->rows.first; i < joint->rows.first + joint->rows.count; i++) {
        const Law *law = &direct->laws.items[i];
        float *force = law->coordinate == MOTOR    ? &cache->motor
                       : law->kind == ROW_SPRING   ? &cache->spring
                       : law->coordinate == TRAVEL ? &cache->limit
                                                   : &cache->lock[law->coordinate];
        if (law->coordinate < TRAVEL) cache->owed[law->coordinate] = (float)law->owed;
        *force += (float)(law->force * law->unit);
    }
}

static void store_contact(const Direct *direct, const DirectContact *contact) {
    const Law *laws = &direct->laws.items[contact->rows.first],
              *last = &laws[contact->rows.count - 1];
    direct->problem->pairs[direct->problem->contacts[contact->item].pair].forces = (ContactForces){
        {(float)laws[0].force, contact->points == 2 ? (float)laws[1].force : NO_FORCE},
        contact->has_friction ? (float)laws[contact->points].force : 0,
        contact->has_rolling ? (float)(last->force * last->unit) : 0};
}

void store_island(const Direct *direct, bool still) {
    const Problem *problem = direct->problem;
    for (int32_t i = 0; i < direct->system.unknown_count; i++) {
        int32_t body = direct->bodies.items[i].body;
        Motion *motion = &problem->motion[body];
        const Travel *travel = &direct->now.travel.items[i];
        const Twist *velocity = &direct->system.velocity[i];
        problem->moves->before[body] = *motion;
        *motion = still ? (Motion){motion->position, motion->angle, {0, 0}, 0}
                        : (Motion){vec_add(motion->position, travel->shift),
                                   motion->angle + travel->turn,
                                   {velocity->x, velocity->y},
                                   velocity->angle};
        note_if_not_finite(problem->moves, motion);
    }
    for (size_t i = 0; i < direct->joints.count; i++) store_joint(direct, &direct->joints.items[i]);
    for (size_t i = 0; i < direct->contacts.count; i++)
        store_contact(direct, &direct->contacts.items[i]);
}

static void report_contact(const Direct *direct, const DirectContact *contact) {
    int32_t first = contact->rows.first;
    const Law *laws = &direct->laws.items[first], *last = &laws[contact->rows.count - 1];
    bool on_b = direct->inverse_mass[contact->b].x < direct->inverse_mass[contact->a].x;
    ContactOutcome *outcome = &direct->problem->outcomes[contact->item];
    *outcome =
        (ContactOutcome){.shift = direct->now.travel.items[on_b ? contact->b : contact->a].shift,
                         .on_b = on_b,
                         .solved = true,
                         .bounced = contact->bounced,
                         .turned = true,
                         .impulse = {(float)contact->on_b.x, (float)contact->on_b.y,
                                     (float)contact->on_a.angle, (float)contact->on_b.angle, 0, 0}};
    for (int point = 0; point < contact->points; point++) {
        outcome->normal[point] = (float)greater(laws[point].total, 0);
        outcome->gap[point] = direct->now.values.items[first + point];
    }
    if (contact->has_rolling) outcome->rolling = (float)(last->total * last->unit);
    const Contact *source = &direct->problem->contacts[contact->item];
    const Twist *a = &direct->system.velocity[contact->a],
                *b = &direct->system.velocity[contact->b];
    outcome->slip = vec_cross((Vec){b->x - a->x, b->y - a->y}, contact->normal) +
                    (source->lever_b * b->angle - source->lever_a * a->angle);
    if (!contact->has_friction) return;
    outcome->friction = (float)laws[contact->points].total;
    outcome->slip =
        speed_of_row(direct, first + contact->points) - laws[contact->points].drag.speed;
}

static void report_joint(const DirectJoint *joint, JointImpulse *sum) {
    sum->x += (float)joint->on_b.x;
    sum->y += (float)joint->on_b.y;
    sum->angular_a += (float)joint->on_a.angle;
    sum->angular_b += (float)joint->on_b.angle;
    sum->ground_x += (float)(joint->on_a.x + joint->on_b.x);
    sum->ground_y += (float)(joint->on_a.y + joint->on_b.y);
}

void report_island(const Direct *direct) {
    const Problem *problem = direct->problem;
    for (size_t i = 0; i < direct->joints.count; i++) {
        const DirectJoint *joint = &direct->joints.items[i];
        if (joint->geared != PHYS2D_NONE)
            report_joint(joint, &problem->joint_impulses[joint->geared]);
        if (joint->geared == PHYS2D_NONE || direct->rows.items[joint->rows.first].twin < 0)
            report_joint(joint, &problem->joint_impulses[joint->item]);
    }
    for (size_t i = 0; problem->outcomes && i < direct->contacts.count; i++)
        report_contact(direct, &direct->contacts.items[i]);
    if (direct->watched != PHYS2D_NONE)
        enter_change(problem->ledger, BY_DAMPING, (Vec){direct->damped.x, direct->damped.y},
                     direct->damped.angle);
}
