/* Mends overlaps and open joints by moving bodies, without friction and without touching their
 * velocities, so that nothing is thrown. It is one damped Gauss-Newton step, which stays small
 * where the errors cannot all be mended. */
#include "engine/direct/direct.h"

/* The farthest that an overlap is opened in a stage, as a share of its size, and the most that a
 * body is turned, in radians. */
#define MOST_PARTING 0.1
#define MOST_TURN 0.25
/* Of a row's firmness; and its System's `joining`. Soft rows share out an error that cannot be
 * mended, and do not fight over it. */
#define SOFTNESS 0.01
#define SOFT_JOINING 4.0

enum { CORRECTING_ITERATIONS = 4, MOST_HALVINGS = 3, MOST_CORRECTIONS = 8 };

/* The part of a row's error that is beyond this share of its size. */
static double excess_of(const Law *law, double value, double tolerance) {
    double room = tolerance * law->size;
    if (law->kind == ROW_STOP) return lesser(value + room, 0);
    return law->kind == ROW_LOCK ? value - clamp(value, -room, room) : 0;
}

static double sum_of_squares(const Direct *direct, const Configuration *at, double tolerance) {
    double sum = 0;
    for (int32_t i = 0; i < direct->system.row_count; i++) {
        double excess = excess_of(&direct->laws.items[i], at->values.items[i], tolerance);
        sum += excess * excess;
    }
    return sum;
}

/* The unknowns are displacements, so a bias is a length. Returns the farthest that a body should
 * need to go: the gaps of a chain add up. */
static double pose_correction(Direct *direct, double tolerance) {
    double open = 0, deepest = 0;
    pose_instant(direct);
    for (int32_t i = 0; i < direct->system.body_count; i++)
        direct->free[i] = direct->system.velocity[i] = (Twist){0};
    for (int32_t i = 0; i < direct->system.row_count; i++) {
        const Law *law = &direct->laws.items[i];
        Row *row = &direct->rows.items[i];
        if (law->kind != ROW_LOCK && law->kind != ROW_STOP) continue;
        double value = direct->now.values.items[i];

        row->bias = excess_of(law, value, tolerance);
        row->lower = law->kind == ROW_STOP ? 0 : -INFINITY;
        row->upper = INFINITY;
        if (law->kind == ROW_STOP) row->bias = greater(row->bias, -MOST_PARTING * law->size);
        if (law->kind == ROW_LOCK) open += fabs(row->bias);
        deepest = greater(deepest, -row->bias);
        if (law->kind == ROW_STOP && value > 0) row->bias = value;
    }
    return open + deepest;
}

static void solve_roughly(Direct *direct) {
    const SystemKernels *kernels = direct->problem->env->kernels->system;
    System *system = &direct->system;
    double confidence = system->confidence;
    bool from_rest = system->from_rest;
    system->from_rest = false;
    system->joining = SOFT_JOINING;
    for (int32_t i = 0; i < system->row_count; i++) system->rows[i].firmness *= SOFTNESS;
    kernels->begin(system);
    double tolerance = system->scale / 10;
    kernels->refine(
        system,
        &(Accuracy){{tolerance, tolerance}, tolerance, CORRECTING_ITERATIONS, false, false});
    for (int32_t i = 0; i < system->row_count; i++) system->rows[i].firmness /= SOFTNESS;
    system->confidence = confidence;
    system->from_rest = from_rest;
    system->joining = JOINING;
}

/* Through a wedge or a taut chain, a small error can ask for a large move. */
static double safe_share(const Direct *direct, double asked, double *farthest) {
    double share = 1;
    for (int32_t i = 0; i < direct->system.unknown_count; i++) {
        const Twist *move = &direct->system.velocity[i];
        double size = direct->bodies.items[i].size, length = vec_length((Vec){move->x, move->y});
        double most = greater(2 * asked, MOST_PARTING * size);
        if (length * share > most) share = most / length;
        if (fabs(move->angle) * share > MOST_TURN) share = MOST_TURN / fabs(move->angle);
        *farthest = greater(*farthest, length + fabs(move->angle) * size);
    }
    return share;
}

static Correction move_if_better(Direct *direct, double asked, double tolerance) {
    double farthest = 0, share = safe_share(direct, asked, &farthest);
    double error = sum_of_squares(direct, &direct->now, tolerance);
    for (int halvings = 0; halvings <= MOST_HALVINGS; halvings++) {
        if (halvings > 0) share /= 2;
        look_ahead(direct, direct->system.velocity, share);
        double left = sum_of_squares(direct, &direct->next, tolerance);
        if (!(left < error)) continue;
        move_to_next(direct);
        return (Correction){farthest * share, left / error};
    }
    return (Correction){0, 1};
}

static Correction correct_once(Direct *direct, double tolerance) {

    System *system = &direct->system;
    for (int32_t i = system->unknown_count; i < system->body_count; i++)
        direct->bodies.items[i].previous = system->velocity[i];
    double asked = pose_correction(direct, tolerance / 2);
    solve_roughly(direct);
    for (int32_t i = 0; i < system->unknown_count; i++) {
        if (direct->inverse_mass[i].angle == 0) system->velocity[i].angle = 0;
    }
    Correction moved = move_if_better(direct, asked, tolerance / 2);
    for (int32_t i = 0; i < system->body_count; i++)
        direct->free[i] = system->velocity[i] = direct->bodies.items[i].previous;
    return moved;
}

/* An overlap is opened by a step a stage, since the bodies may move into others. Joints are closed
 * by as many steps as go well. */
Correction correct_positions(Direct *direct, double tolerance) {
    Correction sum = correct_once(direct, tolerance), last = sum;
    for (int count = 1;
         count < MOST_CORRECTIONS && direct->contacts.count == 0 && last.error_left < 0.5 &&
         sum_of_squares(direct, &direct->now, tolerance) > 0;
         count++) {
        last = correct_once(direct, tolerance);
        sum.farthest += last.farthest;
    }
    return sum;
}
