/* The default solver: small steps of velocity Verlet, with one warm-started pass over the
 * constraints on each side of the drift. Being symmetrical in time, it keeps the energy of swings
 * and gives parabolas and skids exactly. */
#include "engine/dynamics/lone.h"
#include "engine/report/report.h"

/* However stiff an island is made, it is never sprung apart faster than this share of its overlaps
 * in a stage: so stiffening what is already squeezed gives it no energy to speak of. */
#define RECOVERY_PER_STAGE 0.3
/* Less for joints, whose arms can turn a slow pull into a fast throw. */
#define JOINT_RECOVERY_PER_STAGE 0.15

/* In frames: a jam pushes no harder than would throw a body its own size in this time. */
#define JAMMING 0.5

/* The kick is rebuilt from the contacts this often, before rounding can build up in it. */
enum { STEPS_PER_RESTART = 8 };

typedef struct {
    World *world;
    Solver solver;
    size_t zones, row_pairs;
    int32_t watched_row; /* or -1 */
} Run;

static bool load_constraints(Run *run, Schedule *schedule) {
    if (!arrange_schedule(run->world, schedule, &run->solver, run->zones)) return false;
    run_schedule(run->world, schedule, schedule->kernels->prepare);
    return true;
}

typedef struct {
    Solver *solver;
    Task pass;
    size_t zones, body_pairs, private_pairs;
} BodyPass;

/* A zone has its share of the bodies' Rows, and of the private ones that follow them. */
static void pass_over_zones(void *context, size_t begin, size_t end) {
    const BodyPass job = *(const BodyPass *)context;
    job.pass(job.solver, job.body_pairs * begin / job.zones, job.body_pairs * end / job.zones);
    job.pass(job.solver, job.body_pairs + job.private_pairs * begin / job.zones,
             job.body_pairs + job.private_pairs * end / job.zones);
}

static void over_bodies(Run *run, Task pass) {
    if (run->zones < 2) {
        pass(&run->solver, 0, run->row_pairs);
        return;
    }
    size_t body_pairs = run->world->solved.count / 2;
    BodyPass job = {&run->solver, pass, run->zones, body_pairs, run->row_pairs - body_pairs};
    pool_run(run->world->pool, pass_over_zones, &job, job.zones, 1);
}

static void over_joints(Run *run, Task first, Task second) {
    if (run->world->joint_schedule.groups.count == 0) return;
    run_schedule(run->world, &run->world->joint_schedule, first);
    run_schedule(run->world, &run->world->joint_schedule, second);
    over_bodies(run, run->world->kernels->bodies->mark);
}

/* What damping is about to take from the watched body, in the kick or at the end of the drift. */
static void account_damping(const Run *run, bool after_drift) {
    const BodyRows *rows = &run->solver.rows;
    if (run->watched_row < 0 || !rows->decay) return;
    Row speed = rows->velocity[run->watched_row], decay = rows->decay[run->watched_row];
    if (after_drift) {
        Row kick = rows->kick[run->watched_row], mark = rows->mark[run->watched_row];
        speed = (Row){2 * speed.x + kick.x - mark.x, 2 * speed.y + kick.y - mark.y,
                      2 * speed.z + kick.z - mark.z, 0};
    }
    account(run->world, &run->world->ledger.damping,
            vec_scale((Vec){speed.x, speed.y}, decay.x - 1.0), speed.z * (decay.z - 1.0));
}

static void small_step(Run *run) {
    World *world = run->world;
    const Kernels *kernels = world->kernels;
    const Schedule *contacts = &world->contact_schedule;
    account_damping(run, false);
    over_bodies(run, kernels->bodies->kick);
    resolve_impacts(world, &run->solver);
    over_joints(run, kernels->joints->warm_start, kernels->joints->aim);
    run_schedule(world, contacts, kernels->contacts->aim);
    account_damping(run, true);
    over_bodies(run, kernels->bodies->drift);
    over_joints(run, kernels->joints->relinearise, kernels->joints->relax);
    run_schedule(world, contacts, kernels->contacts->relax);
    if (world->options.record) run_at_once(world, contacts, kernels->contacts->tally);
}

static int32_t watched_row(const World *world) {
    if (world->watched < 0 || !is_awake(world, world->watched)) return -1;
    size_t row = (size_t)world->row_of[world->watched];
    bool loaded = row < world->solved.count && world->solved.items[row] == world->watched;
    return loaded ? (int32_t)row : -1;
}

static void account_steps(const Run *run, int steps, int stiffening) {
    World *world = run->world;
    world->statistics.extra_small_steps +=
        (uint64_t)(steps - world->model->iterations) * world->solved.count;
    world->statistics.contacts += world->contact_schedule.link_count;
    if (run->watched_row < 0) return;
    world->ledger.small_steps += steps;
    world->ledger.stiffening = higher_of(world->ledger.stiffening, 1 << stiffening);
}

static bool solve_plan(World *world, Stage *stage, int stiffening) {
    int steps = world->model->iterations << stiffening;
    double step = stage->duration / steps;
    /* Any faster in deep stages, and a jam would feed on the haste of its own parting. */
    double recovery_time = greater(stage->duration, world->model->dt / 4);
    Run run = {.world = world,
               .zones = zones_for(world, world->contact_schedule.link_count +
                                             world->joint_schedule.link_count),
               .solver = {.step = (float)step,
                          .inverse_step = (float)(1 / step),
                          .span = (float)(step / 2),
                          .carry = (float)(step / 2),
                          .correction = CORRECTION,
                          .compliance = (float)(COMPLIANCE * step),
                          .recovery = (float)(RECOVERY_PER_STAGE / recovery_time),
                          .joint_recovery = (float)(JOINT_RECOVERY_PER_STAGE / recovery_time),
                          .jamming = (float)(JAMMING * world->model->dt),
                          .along_chords = true,
                          .tally = true}};
    pose_joints(world, world->motion, stage->start);
    if (!load_rows(world, stage, stiffening, &run.solver) ||
        !load_constraints(&run, &world->contact_schedule) ||
        !load_constraints(&run, &world->joint_schedule) || !begin_impacts(world, &run.solver)) {
        return false;
    }
    run.row_pairs = close_rows(world, &run.solver.rows);
    run.watched_row = watched_row(world);
    end_phase(world, PHYS2D_PHASE_PREPARE);
    for (int i = 0; i < steps; i++) {
        if (i > 0 && i % STEPS_PER_RESTART == 0) {
            over_bodies(&run, world->kernels->bodies->restart);
            run_schedule(world, &world->contact_schedule, world->kernels->contacts->warm_start);
        }
        small_step(&run);
    }
    end_phase(world, PHYS2D_PHASE_SOLVE);
    run_at_once(world, &world->contact_schedule, world->kernels->contacts->store);
    run_at_once(world, &world->joint_schedule, world->kernels->joints->store);
    store_rows(world, stage, &run.solver.rows);
    account_steps(&run, steps, stiffening);
    bool reported = !world->options.record || (list_lone_contacts(world, &run.solver, false) &&
                                               report_touches(world, &run.solver));
    end_phase(world, PHYS2D_PHASE_INTEGRATE);
    return reported;
}

bool solve_by_substeps(World *world, Stage *stage, unsigned plans) {
    if (plans & 1U << PLAN_FLY) fly_bodies(world, stage);
    end_phase(world, PHYS2D_PHASE_INTEGRATE);
    begin_schedule(&world->contact_schedule, &world->links);
    begin_schedule(&world->joint_schedule, &stage->joints);
    for (int stiffening = 0; stiffening <= MAX_STIFFENING; stiffening++) {
        if (!(plans & 1U << stiffening)) continue;
        bool shared = plans & ~(1U << stiffening | 1U << PLAN_FLY);
        if (shared && !(choose_links(world, &world->contact_schedule, stiffening) &&
                        choose_links(world, &world->joint_schedule, stiffening)))
            return false;
        if (!solve_plan(world, stage, stiffening)) return false;
    }
    return true;
}
