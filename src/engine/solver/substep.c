/* The default solver: substeps of velocity Verlet, with one warm-started pass over the
 * constraints on each side of the drift. Being symmetrical in time, it keeps the energy of swings
 * and gives parabolas and skids exactly. */
#include "engine/solver/impacts.h"
#include "engine/solver/joints.h"

/* An island is never sprung apart faster than this share of its overlaps in a stage, so that what
 * starts squeezed gains little energy. The deepest must open fastest, or a crowd collapses in
 * pairs. */
#define RECOVERY_PER_STAGE 0.1
#define JOINT_RECOVERY_PER_STAGE 0.15

/* In frames: a jam pushes no harder than would throw a body its own size in this time. */
#define JAMMING 0.5

/* In seconds. In a shorter substep, friction changes an everyday speed by only its last few bits.
 */
#define TINY_STEP 1e-3

/* The kick is rebuilt from the contacts this often, before rounding can build up in it. */
enum { STEPS_PER_RESTART = 8 };

typedef struct {
    const Problem *problem;
    Solver *solver;
    Sweep sweep;
    size_t zones, slot_pairs;
    int32_t watched_slot; /* or PHYS2D_NONE */
} Run;

static bool load_constraints(Run *run, Schedule *schedule) {
    if (!arrange_schedule(run->problem, &run->sweep, run->zones, &run->solver->slots, schedule))
        return false;
    run_schedule(run->problem->env->pool, schedule, schedule->kernels->prepare);
    return true;
}

typedef struct {
    Sweep *sweep;
    Task pass;
    size_t zones, body_pairs, private_pairs;
} BodyPass;

/* A zone has its share of the bodies' slots, and of the private ones that follow them. */
static void pass_over_zones(void *context, size_t begin, size_t end) {
    const BodyPass job = *(const BodyPass *)context;
    job.pass(job.sweep, job.body_pairs * begin / job.zones, job.body_pairs * end / job.zones);
    job.pass(job.sweep, job.body_pairs + job.private_pairs * begin / job.zones,
             job.body_pairs + job.private_pairs * end / job.zones);
}

static void over_bodies(Run *run, Task pass) {
    if (run->zones < 2) {
        pass(&run->sweep, 0, run->slot_pairs);
        return;
    }
    size_t body_pairs = run->solver->slots.solved.count / 2;
    BodyPass job = {&run->sweep, pass, run->zones, body_pairs, run->slot_pairs - body_pairs};
    pool_run(run->problem->env->pool, pass_over_zones, &job, job.zones, 1);
}

static void over_joints(Run *run, Task first, Task second) {
    if (run->solver->joint_schedule.groups.count == 0) return;
    run_schedule(run->problem->env->pool, &run->solver->joint_schedule, first);
    run_schedule(run->problem->env->pool, &run->solver->joint_schedule, second);
    over_bodies(run, run->problem->env->kernels->bodies->mark);
}

/* What damping is about to take from the watched body, in the kick or at the end of the drift. */
static void account_damping(const Run *run, bool after_drift) {
    const BodyArrays *arrays = &run->sweep.bodies;
    if (run->watched_slot == PHYS2D_NONE || !arrays->decay) return;
    Float4 speed = arrays->velocity[run->watched_slot], decay = arrays->decay[run->watched_slot];
    if (after_drift) {
        Float4 kick = arrays->kick[run->watched_slot], mark = arrays->mark[run->watched_slot];
        speed = (Float4){2 * speed.x + kick.x - mark.x, 2 * speed.y + kick.y - mark.y,
                         2 * speed.z + kick.z - mark.z, 0};
    }
    enter_change(run->problem->ledger, BY_DAMPING,
                 vec_scale((Vec){speed.x, speed.y}, decay.x - 1.0), speed.z * (decay.z - 1.0));
}

static void substep(Run *run, int32_t number) {
    const Problem *problem = run->problem;
    Solver *solver = run->solver;
    const Kernels *kernels = problem->env->kernels;
    const Schedule *contacts = &solver->contact_schedule;
    account_damping(run, false);
    over_bodies(run, kernels->bodies->kick);
    resolve_impacts(problem, solver, &run->sweep, number);
    over_joints(run, kernels->joints->warm_start, kernels->joints->aim);
    run_schedule(problem->env->pool, contacts, kernels->contacts->aim);
    account_damping(run, true);
    over_bodies(run, kernels->bodies->drift);
    over_joints(run, kernels->joints->relinearise, kernels->joints->relax);
    run_schedule(problem->env->pool, contacts, kernels->contacts->relax);
    if (problem->outcomes) run_at_once(problem->env->pool, contacts, kernels->contacts->tally);
}

static int32_t watched_slot(const Problem *problem, const Slots *slots) {
    int32_t body = problem->ledger->body;
    if (body == PHYS2D_NONE || !is_dynamic(problem->model, body)) return PHYS2D_NONE;
    size_t slot = (size_t)slots->slot_of[body];
    return slot < slots->solved.count && slots->solved.items[slot] == body ? (int32_t)slot
                                                                           : PHYS2D_NONE;
}

static Sweep sweep_for(const Model *model, const Stage *stage, int steps) {
    double step = stage->duration / steps;
    /* Any faster in deep stages, and a jam would feed on the speed of its own parting. */
    double recovery_time = greater(stage->duration, model->dt / 4);
    return (Sweep){.step = (float)step,
                   .inverse_step = (float)(1 / step),
                   .span = (float)(step / 2),
                   .carry = (float)(step / 2),
                   .correction = CORRECTION,
                   .compliance = (float)(COMPLIANCE * step),
                   .recovery = (float)(RECOVERY_PER_STAGE / recovery_time),
                   .joint_recovery = (float)(JOINT_RECOVERY_PER_STAGE / recovery_time),
                   .deepest = 1,
                   .jamming = (float)(JAMMING * model->dt),
                   .compensated = model->dt < TINY_STEP * steps,
                   .along_chords = true,
                   .tally = true};
}

bool sweep_scheduled(const Problem *problem, Solver *solver) {
    const Stage *stage = problem->stage;
    int steps = problem->model->iterations;
    Run run = {.problem = problem,
               .solver = solver,
               .zones = zones_for(problem->env->pool, solver->contact_schedule.taken_count +
                                                          solver->joint_schedule.taken_count),
               .sweep = sweep_for(problem->model, stage, steps)};
    pose_joints(problem, &solver->joint_schedule, problem->motion, stage->start);
    if (!load_slots(problem, PLAN_SOLVE, &solver->slots, &run.sweep) ||
        !load_constraints(&run, &solver->contact_schedule) ||
        !load_constraints(&run, &solver->joint_schedule) ||
        !begin_impacts(problem, solver, &run.sweep)) {
        return false;
    }
    run.slot_pairs = close_slots(&solver->slots, &run.sweep.bodies);
    run.watched_slot = watched_slot(problem, &solver->slots);
    end_phase(problem->env, PHYS2D_PHASE_PREPARE);
    for (int i = 0; i < steps; i++) {
        if (i > 0 && i % STEPS_PER_RESTART == 0) {
            over_bodies(&run, problem->env->kernels->bodies->restart);
            run_schedule(problem->env->pool, &solver->contact_schedule,
                         problem->env->kernels->contacts->warm_start);
        }
        substep(&run, i);
    }
    end_phase(problem->env, PHYS2D_PHASE_SOLVE);
    run_at_once(problem->env->pool, &solver->contact_schedule,
                problem->env->kernels->contacts->store);
    run_at_once(problem->env->pool, &solver->joint_schedule, problem->env->kernels->joints->store);
    store_slots(problem, &solver->slots, &run.sweep.bodies);
    if (run.watched_slot != PHYS2D_NONE) enter_substeps(problem->ledger, steps, 1);
    if (problem->outcomes) {
        if (!list_scalar_contacts(problem, &solver->contact_schedule, false, &solver->scalar))
            return false;
        finish_outcomes(problem, &run.sweep.bodies, &solver->scalar);
    }
    end_phase(problem->env, PHYS2D_PHASE_INTEGRATE);
    return true;
}

void schedule_islands(const Problem *problem, Solver *solver) {
    const Kernels *kernels = problem->env->kernels;
    begin_schedule(kernels->contacts, problem->contact_links, problem->islands,
                   &solver->contact_schedule);
    begin_schedule(kernels->joints, problem->joint_links, problem->islands,
                   &solver->joint_schedule);
}
