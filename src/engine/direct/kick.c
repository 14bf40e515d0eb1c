/* A kick of the leapfrog: forces and rows act on the velocities, in one configuration. */
#include "engine/direct/direct.h"

/* A row may be left wrong by this share of the System's scale, or by DRIFT_TOLERANCE. An island
 * that is settling is held to the first alone, so that it can come to rest. */
#define SPEED_TOLERANCE 1e-3

/* Times that a kick is solved again, for motors whose forces have turned. */
enum { MOST_AIMS = 8 };
/* With so few, solving again costs less than loading did. */
enum { FEW_ROWS = 8 };

/* The implicit midpoint rule: over a step h the force is -k (x + h u / 2) - c u, and half of it
 * acts in the kick at each end. A very stiff spring would end the stage with its speed u ringing;
 * so where the row's stiffness is over its effective mass m, the last kick adds (stiffness - m) to
 * that mass. */
static void pose_spring(const Law *law, double value, Kick kick, Row *row) {
    double half = (kick.after > 0 ? kick.after : kick.before) / 2;
    row->stiffness = half * (law->spring.stiffness * half + law->spring.damping);
    row->center = law->force * kick.before / 2 - law->spring.stiffness * value * kick.after / 2;
    row->bias = law->curvature;
    if (kick.after > 0) return;
    row->stiffness = greater(row->stiffness - law->spring.mass, 0);
    row->bias = -row->speed;
}

/* An open gap may close exactly. An overlap is only kept from growing: pushing it out would add
 * energy. */
static void pose_stop(const Law *law, double value, Kick kick, Row *row) {
    bool open = value > SLOP * law->size;
    row->lower = 0;
    row->upper = law->bouncing || (kick.after == 0 && open && !(law->force > 0)) ? 0 : INFINITY;
    if (kick.after > 0 && open) row->bias += value / kick.after;
}

/* In single precision, as it is kept between stages. */
static float give_of(const Direct *direct, double step) {
    return (float)(step * step / direct->total_mass);
}

/* What a lock's force, curvature and debt are multiplied by in a kick. */
typedef struct {
    double force, curvature, owed;
} LockFactors;

/* A lock is a spring whose compliance C follows the step, and it holds an energy of F^2 C / 2. If C
 * grew under a steady F that would pump the island, so F falls by the root of C's growth. If the
 * step has shrunk, the length that the last one misjudged is made up at the speed that it would
 * have needed then, and no faster. */
static LockFactors lock_factors(const Direct *direct, Kick kick) {
    if (kick.after == 0) return (LockFactors){time_of(kick), 0, 0};
    float give = give_of(direct, kick.after);
    double softening = give > 0 && direct->give > 0 ? sqrt((double)give / direct->give) : 1;
    return (LockFactors){time_of(kick) / greater(softening, 1), 1,
                         lesser(softening, 1) / kick.after};
}

static void pose_rigid_row(const Law *law, double value, Kick kick, Row *row) {
    row->center = law->force * time_of(kick);
    row->bias = kick.after > 0 ? law->curvature : 0;
    row->normal_count = law->normal_count;
    if (law->kind == ROW_STOP) {
        pose_stop(law, value, kick, row);
    } else {
        row->bias -= law->drag.speed;
        row->lower = -(row->upper = law->drag.most_force * time_of(kick));
    }
}

void pose_kick(Direct *direct, Kick kick) {
    pose_bodies(direct, kick);
    const LockFactors by = lock_factors(direct, kick);
    const Law *law = direct->laws.items;
    Row *row = direct->rows.items;
    for (int32_t i = 0, count = direct->system.row_count; i < count; i++, law++, row++) {
        row->stiffness = row->firmness;
        row->rigid = false;
        if (law->kind == ROW_LOCK) {
            row->center = law->force * by.force;
            row->bias = law->curvature * by.curvature + law->owed * by.owed;
        } else if (law->kind == ROW_SPRING) {
            if (kick.after == 0) row->speed = speed_of_row(direct, i);
            pose_spring(law, direct->now.values.items[i], kick, row);
        } else {
            row->rigid = true;
            pose_rigid_row(law, direct->now.values.items[i], kick, row);
        }
    }
    if (direct->has_couplings) pose_motors(direct);
}

void pose_instant(Direct *direct) {
    for (int32_t i = 0; i < direct->system.unknown_count; i++) {
        DirectBody *body = &direct->bodies.items[i];
        body->added = 0;
        set_mass(direct, i, body->mass, body->inertia);
        direct->free[i] = direct->system.velocity[i];
    }
    for (int32_t i = 0; i < direct->system.row_count; i++) {
        Row *row = &direct->rows.items[i];
        row->center = row->bias = row->lower = row->upper = row->impulse = 0;
        row->stiffness = row->firmness;
        row->rigid = true;
        row->normal_count = 0;
    }
}

Accuracy accuracy_of_kick(const Direct *direct) {
    if (direct->system.rigid_count == 0) return (Accuracy){.most_iterations = 1};
    double scale = direct->system.scale, tight = SPEED_TOLERANCE * scale;
    double loosest = clamp(DRIFT_TOLERANCE * direct->least_size / direct->problem->model->dt, tight,
                           100 * tight);
    Residual tolerance = {greater(tight, loosest / 10), greater(tight, loosest / 3)};
    return (Accuracy){direct->settling ? (Residual){tight, tight} : tolerance, loosest,
                      MOST_ITERATIONS, direct->settling || direct->system.row_count <= FEW_ROWS,
                      true};
}

void solve_kick(Direct *direct) {
    const SystemKernels *kernels = direct->problem->env->kernels->system;
    int aims = 0;
    do {
        kernels->begin(&direct->system);
        Accuracy accuracy = accuracy_of_kick(direct);
        direct->bounded |= !kernels->refine(&direct->system, &accuracy);
    } while (direct->has_couplings && aims++ < MOST_AIMS && aim_motors(direct));
}

static inline void add_impulses(const System *system, Span rows, Twist *on_a, Twist *on_b) {
    const Gradient *gradient = &system->gradients[rows.first];
    Twist a = *on_a, b = *on_b;
    for (const Row *row = &system->rows[rows.first], *end = row + rows.count; row < end;
         row++, gradient++) {
        twist_add_scaled(&a, &gradient->a, row->impulse);
        twist_add_scaled(&b, &gradient->b, row->impulse);
    }
    *on_a = a, *on_b = b;
}

void tally_impulses(Direct *direct) {
    const System *system = &direct->system;
    for (size_t i = 0; i < direct->joints.count; i++) {
        DirectJoint *joint = &direct->joints.items[i];
        add_impulses(system, joint->rows, &joint->on_a, &joint->on_b);
    }
    for (size_t i = 0; direct->problem->outcomes && i < direct->contacts.count; i++) {
        DirectContact *contact = &direct->contacts.items[i];
        add_impulses(system, contact->rows, &contact->on_a, &contact->on_b);
        for (int32_t row = contact->rows.first; row < contact->rows.first + contact->rows.count;
             row++)
            direct->laws.items[row].total += system->rows[row].impulse;
    }
}

void keep_velocities(Direct *direct) {
    for (int32_t i = 0; i < direct->system.unknown_count; i++) {
        if (direct->inverse_mass[i].angle == 0) direct->system.velocity[i].angle = 0;
        direct->bodies.items[i].previous = direct->system.velocity[i];
    }
}

void finish_kick(Direct *direct, Kick kick) {
    double rate = 1 / time_of(kick);
    tally_impulses(direct);
    if (kick.after > 0) direct->give = give_of(direct, kick.after);
    if (direct->is_driven) enter_work(direct);
    account_for_masses(direct, kick);
    for (int32_t i = 0; i < direct->system.row_count; i++) {
        Law *law = &direct->laws.items[i];
        const Row *row = &direct->rows.items[i];
        if (row->rigid) {
            law->force = row->center * rate;
        } else if (kick.after > 0) { /* an elastic force follows the positions */
            law->force = law->kind == ROW_LOCK
                             ? row->impulse * rate
                             : (2 * row->impulse - law->force * kick.before) / kick.after;
            law->owed = law->missed;
        }
    }
    keep_velocities(direct);
}
