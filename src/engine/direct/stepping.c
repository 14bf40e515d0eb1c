/* RATTLE, with steps as long as their measured error allows.
 *
 * Each kick finds velocities whose drift keeps every lock's value and closes no stop. The path of a
 * row's value is curved, and the part that its Jacobian does not foresee is measured and fed back.
 * A step is taken again, shorter, if that part is too large or will not settle. */
#include "engine/direct/direct.h"

/* In one step at the default `iterations`. How far a row's path may bend, and by how much that may
 * be misjudged, as shares of its size: a link that turns 0.2 rad bends 0.01. And the work of the
 * locks' forces over their bends, as a share of the energy: for a pendulum, the square of its turn.
 */
#define MOST_BEND 0.01
#define MOST_MISMATCH 3e-5
#define MOST_BENDING_WORK 2e-3
/* Where a mismatch is loosened: the most for a lock, and for the work of their forces over it. */
#define LOOSEST_LOCK 1.5e-4
#define MOST_MISSED_WORK 3e-4
/* In radians of a step: an undamped spring's phase. */
#define SPRING_TURN 0.25

/* The passes that a step may take to settle; and the steps in a stage, for each of `iterations`. */
enum { MOST_PASSES = 6, STEPS_PER_ITERATION = 32 };

typedef struct {
    double bend, mismatch; /* as multiples of their tolerances */
    double lock_mismatch;  /* as a share of a size */
    double missed_work;    /* of the locks' forces over theirs */
} StepError;

/* Friction has no value to look ahead at. It must hold in the middle of the step, where the
 * Jacobian is the mean of the two ends': taken at the start, it would feed a rocking body. */
static void measure_slip(Direct *direct, int32_t index) {
    Row *row = &direct->rows.items[index];
    double later =
        speed_along_gradient(&direct->next.gradients.items[index], row, direct->system.velocity);
    double curvature = (later - row->speed) / 2;
    row->bias += curvature - direct->laws.items[index].curvature;
    direct->laws.items[index].curvature = curvature;
}

/* As a share of the energy scale, or 0 if it is under the least that the scale can be. */
static double share_of_energy(const Direct *direct, double energy) {
    return energy > direct->nominal_energy ? energy / energy_scale(direct) : 0;
}

/* Looks a step ahead at the present velocities, of which the rows must have their speeds, and
 * renews each row's curvature from what it sees. */
static StepError measure_step(Direct *direct, Kick kick, bool solved) {
    look_ahead(direct, direct->system.velocity, kick.after);
    double bend = 0, mismatch = 0, lock_mismatch = 0, power = 0, missed_power = 0;
    double rate = 1 / kick.after, force_rate = 1 / time_of(kick);
    const double *now = direct->now.values.items, *next = direct->next.values.items;
    Law *law = direct->laws.items;
    Row *row = direct->rows.items;
    for (ptrdiff_t i = 0, count = direct->system.row_count; i < count; i++, law++, row++) {
        if (law->kind == ROW_DRAG) {
            if (law->normal_count > 0) measure_slip(direct, (int32_t)i);
            continue;
        }
        double force = solved ? row->impulse * force_rate : law->force;
        double curvature = (next[i] - now[i]) * rate - row->speed;
        double change = curvature - law->curvature, error = fabs(change);
        law->curvature = curvature;
        law->missed = change * kick.after;
        row->bias += change;
        if (law->kind == ROW_LOCK) {
            power += fabs(curvature * force);
            missed_power += fabs(change * force);
            lock_mismatch = greater(lock_mismatch, error * law->per_size);
        } else if (law->kind == ROW_STOP && !(force > 0)) {
            error = law->bouncing ? 0 : lesser(error, -(row->speed + row->bias));
            curvature = 0;
        }
        bend = greater(bend, fabs(curvature) * law->per_size);
        mismatch = greater(mismatch, error * law->per_size);
    }
    double scale = kick.after * direct->fineness * direct->fineness;
    return (StepError){greater(scale * bend / MOST_BEND,
                               share_of_energy(direct, scale * power / MOST_BENDING_WORK)),
                       scale * mismatch / MOST_MISMATCH, scale * lock_mismatch,
                       scale * missed_power};
}

/* Along the tangents a kick is a projection, which cannot add energy. */
static void step_along_tangents(Direct *direct, Kick kick) {
    for (int32_t i = 0; i < direct->system.row_count; i++) {
        Law *law = &direct->laws.items[i];
        law->curvature = law->missed = law->owed = 0;
    }
    pose_kick(direct, kick);
    solve_kick(direct);
    look_ahead(direct, direct->system.velocity, kick.after);
    direct->bounded = true;
}

/* A bend grows as the square of the step. */
static double share_for(double bend) { return greater(0.9 / sqrt(bend), 0.25); }

/* Where rows keep changing state, each pass needs new factors and stirs up the last one's answer.
 * So the mismatch is loosened as the Newton method's tolerance is, and as far. Less is allowed
 * to locks, since a taut joint is fed by it. */
static bool is_near_enough(const Direct *direct, StepError error) {
    double leeway = 1;
    for (int done = 1; direct->system.factorisations > 1 && done < direct->system.iterations;
         done++)
        leeway *= LOOSENING;
    return error.mismatch <= lesser(leeway, DRIFT_TOLERANCE / MOST_MISMATCH) &&
           error.lock_mismatch <= LOOSEST_LOCK &&
           share_of_energy(direct, error.missed_work / MOST_MISSED_WORK) <= 1;
}

/* Returns the step if it holds, and otherwise a shorter one to try. The shortest always holds. The
 * bend is held to one limit before the kick and after it: a rule that differed would tell future
 * from past, and energy would drift. */
static double try_step(Direct *direct, Kick kick, bool shortest) {
    double step = kick.after, mismatch = INFINITY;
    const SystemKernels *kernels = direct->problem->env->kernels->system;
    kernels->measure_speeds(&direct->system);
    StepError error = measure_step(direct, kick, false);
    if (error.bend > 1 && !shortest) return step * share_for(error.bend);
    pose_kick(direct, kick);
    solve_kick(direct);
    for (int pass = 1; has_work_left(direct); pass++) {
        error = measure_step(direct, kick, true);
        double share = error.bend > 1 ? share_for(error.bend) : share_before_impact(direct);
        if (share < 1 && !shortest) return step * share;
        if (error.mismatch <= 1 || is_near_enough(direct, error)) break;
        if (!(error.mismatch < mismatch) || pass == MOST_PASSES) {
            if (!shortest) return step / 2;
            step_along_tangents(direct, kick);
            break;
        }
        mismatch = error.mismatch;
        Accuracy accuracy = accuracy_of_kick(direct);
        kernels->refine(&direct->system, &accuracy);
    }
    return step;
}

/* Damping lets a spring have longer steps, since its errors die with it. A rod under a tension T
 * pulls its ends into line with stiffness T / length, and that motion may turn a radian in a step.
 */
static double longest_step(const Direct *direct) {
    const Problem *problem = direct->problem;
    double rate = floor(greater(direct->fineness, 1)) / problem->stage->duration;
    for (size_t i = 0; i < direct->joints.count; i++) {
        const DirectJoint *joint = &direct->joints.items[i];
        if (joint->kind == FREE_HINGE) continue;
        const Joint *source = &problem->model->joints.items[joint->item];
        if (source->hertz > 0)
            rate = greater(rate, 2 * PI * source->hertz * direct->fineness /
                                     (SPRING_TURN * (1 + 4 * source->damping_ratio)));
        if (joint->kind != PHYS2D_DISTANCE) continue;
        double length = greater(vec_length(joint->gap), joint->length / 2);
        double response = direct->inverse_mass[joint->a].x + direct->inverse_mass[joint->b].x;
        if (length > 0) rate = greater(rate, sqrt(2 * joint->load * response / length));
    }
    return 1 / rate;
}

/* The longest step, of at most `longest`, of which a whole number fill the time. */
static double even_step(double time, double longest) {
    return time / greater(ceil(time / longest * (1 - 1e-9)), 1);
}

/* Returns its length, which leaves none of the time or at least half of the shortest step. */
static double take_step(Direct *direct, double before, double time, double shortest) {
    measure_tension(direct);
    double step = even_step(time, longest_step(direct));
    if (direct->has_restitution) step = lesser(step, foresee_impacts(direct, before));
    for (;;) {
        step = greater(step, shortest);
        if (time - step < shortest / 2) step = time;
        double next = try_step(direct, (Kick){before, step}, step < 2 * shortest);
        if (next == step) break;
        for (int32_t i = 0; i < direct->system.unknown_count; i++)
            direct->system.velocity[i] = direct->bodies.items[i].previous;
        step = lesser(direct->has_restitution ? next : even_step(time, next), time - shortest);
    }
    finish_kick(direct, (Kick){before, step});
    move_to_next(direct);
    direct->steps++;
    return step;
}

/* The half kick that brings the velocities into step with the positions. */
static void synchronise(Direct *direct, double before) {
    pose_kick(direct, (Kick){before, 0});
    solve_kick(direct);
    finish_kick(direct, (Kick){before, 0});
}

/* What an impact adds comes from a moving support, or from a restitution over 1. */
static void bounce_on_credit(Direct *direct, double time) {
    double energy = energy_of(direct);
    resolve_direct_impacts(direct, time);
    direct->audit.budget += greater(energy_of(direct) - energy, 0);
}

bool advance_island(Direct *direct) {
    double duration = direct->problem->stage->duration, time = duration, before = 0;
    direct->still = false;
    int32_t most_steps =
        STEPS_PER_ITERATION * higher_of(direct->problem->model->iterations, DEFAULT_ITERATIONS);
    direct->audit = (Audit){.budget = energy_of(direct)};
    while (time > 0 && !direct->still && has_work_left(direct)) {
        double shortest = time / higher_of(most_steps - direct->steps, 1);
        if (direct->has_restitution && impact_is_due(direct, before > 0, shortest)) {
            if (before > 0) synchronise(direct, before);
            before = 0;
            bounce_on_credit(direct, shortest);
        }
        before = take_step(direct, before, time, shortest);
        time -= before;
        /* What stands still for one step will for the rest, in which only rounding could move it.
         */
        direct->still = is_in_equilibrium(direct, duration - time);
    }
    direct->bounded |= direct->steps >= most_steps;
    if (!has_work_left(direct)) return false;
    if (direct->still) {
        hold_still(direct, before / 2 + time);
        return true;
    }
    synchronise(direct, before);
    direct->still = is_in_equilibrium(direct, duration);
    /* Only this solver has rows for couplings, so they are not audited. */
    return has_work_left(direct) && (direct->has_couplings || passes_audit(direct));
}
