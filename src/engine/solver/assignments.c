/* Hands islands to the direct solver, a run of them to each thread. */
#include "engine/solver/choice.h"
#include "engine/solver/solver.h"

enum { CONSTRAINTS_WORTH_SHARING = 64, STAGES_OF_PATIENCE = 8 };
/* An island that stays quiet so long is in equilibrium: any real acceleration would have shown. */
enum { QUIET_STAGES = 48 };

/* A stage that fails its audit is tried again this much more finely, since the sweep would leave a
 * heavily loaded mechanism wide open. */
#define SECOND_CARE 4.0

/* An island in equilibrium needs only its reports, and those of its contacts only if they are kept.
 */
static bool needs_members(const Problem *problem, const Island *island) {
    return island->plan != PLAN_BALANCED || island->joints > 0 || problem->outcomes;
}

static bool list_assignments(const Problem *problem, unsigned plans, Assignments *direct) {
    int32_t bodies = 0, contacts = 0, joints = 0;
    direct->assignments.count = 0;
    for (int32_t i = 0; i < problem->islands->count; i++) {
        const Island *island = &problem->islands->items[i];
        bool chosen = plans >> island->plan & 1 && needs_members(problem, island);
        direct->assignment_of[i] = chosen ? (int32_t)direct->assignments.count : PHYS2D_NONE;
        if (!chosen) continue;
        Assignment assignment = {
            .island = i, .bodies = {bodies, 0}, .contacts = {contacts, 0}, .joints = {joints, 0}};
        if (!array_push(&direct->assignments, assignment)) return false;
        bodies += island->bodies;
        contacts += island->constraints - island->joints;
        joints += island->joints;
    }
    return array_resize(&direct->bodies, bodies) && array_resize(&direct->contacts, contacts) &&
           array_resize(&direct->joints, joints);
}

static void list_bodies(const Problem *problem, Assignments *direct) {
    const int32_t *island_of = problem->islands->island_of, *assignment_of = direct->assignment_of;
    const IndexArray bodies = problem->stage->bodies;
    for (size_t i = 0; i < bodies.count; i++) {
        int32_t index = assignment_of[island_of[bodies.items[i]]];
        if (index == PHYS2D_NONE) continue;
        Span *own = &direct->assignments.items[index].bodies;
        direct->bodies.items[own->first + own->count++] = bodies.items[i];
    }
}

/* Takes links for as long as they belong to one island, so that its place can stay in a register.
 */
static void list_links(const Problem *problem, bool joints, Assignments *direct) {
    const LinkArray *from = joints ? problem->joint_links : problem->contact_links,
                    *to = joints ? &direct->joints : &direct->contacts;
    const int32_t *island_of = problem->islands->island_of;
    if (to->count == 0) return;
    for (const Link *link = from->items, *end = link + from->count; link < end;) {
        const Link *first = link;
        int32_t island = island_of[lower_of(link->a, link->b)],
                index = direct->assignment_of[island];
        while (++link < end && island_of[lower_of(link->a, link->b)] == island) continue;
        if (index == PHYS2D_NONE) continue;
        Assignment *own = &direct->assignments.items[index];
        Span *span = joints ? &own->joints : &own->contacts;
        Link *next = to->items + span->first + span->count;
        span->count += (int32_t)(link - first);
        while (first < link) *next++ = *first++;
    }
}

/* Returns how far a body was moved. An error that will not shrink, as in a track that is too short
 * for its wheels, is left for a while. */
static double mend(Direct *direct, Shortfall found, Island *island) {
    double tolerance = tolerance_of(direct->problem->model, island);
    if (island->effort.patience > 0) island->effort.patience--;
    if (found.share <= tolerance || island->effort.patience > 0) return 0;
    Correction correction = correct_positions(direct, tolerance);
    if (correction.error_left > 0.9) island->effort.patience = STAGES_OF_PATIENCE;
    return correction.farthest;
}

static void advance_assignment(const Members *members, Direct *direct, Assignment *assignment) {
    const Problem *problem = direct->problem;
    Island *island = &problem->islands->items[assignment->island];
    direct->settling = island->sliding == 0 && island->joints < island->constraints;
    direct->system.from_rest = !island->effort.solved && island->sliding == 0;
    direct->system.confidence = direct->system.from_rest
                                    ? MOST_CONFIDENCE
                                    : greater(island->effort.confidence, LEAST_CONFIDENCE);
    direct->give = island->effort.give;
    Shortfall found = shortfall_of(direct);
    double mended = mend(direct, found, island);
    assignment->solved = advance_island(direct);
    if (!assignment->solved) return;
    int32_t quiet = count_quiet(direct, island->effort.quiet);
    island->effort.quiet = (uint8_t)lower_of(quiet, QUIET_STAGES - 1);
    bool still = (direct->still || quiet >= QUIET_STAGES) &&
                 (island->effort.patience == 0 || island->effort.patience == STAGES_OF_PATIENCE);
    store_island(direct, still);
    report_island(direct);
    island->effort.confidence = (float)direct->system.confidence;
    island->effort.give = direct->give;
    island->effort.error = (float)(error_if_swept(direct) * error_scale(problem->model));
    island->effort.balanced = still ? island->constraints : 0;
    island->effort.direct = !is_large(island) || is_calm(direct);
    assignment->steps = direct->steps;
    assignment->bounces = direct->bounces;
    assignment->bounded = direct->bounded;
    assignment->out_of_bounces = direct->out_of_bounces;
    assignment->left = shortfall_of(direct);
    if (found.share > assignment->left.share) assignment->left = found;
    /* Being mended is motion, though it leaves no speed. */
    if (10 * mended < problem->model->solver.sleep_speed * problem->stage->duration) return;
    for (int32_t i = 0; i < members->body_count; i++)
        problem->status[members->bodies[i]].rest_time = 0;
}

/* A large island that starts inside itself will not rest, and finding that out by solving is dear.
 */
static bool has_overlaps(const Problem *problem, const Members *members) {
    for (int32_t i = 0; i < members->contact_count; i++) {
        const Contact *contact = &problem->contacts[members->contacts[i].item];
        if (lesser_float(contact->gap[0], contact->gap[1]) < -PHYS2D_ERROR_LIMIT * contact->size)
            return true;
    }
    return false;
}

/* With what is left of the island's work, and as if `iterations` were `care` times as many. */
static void attempt(const Problem *problem, const Members *members, double care, Direct *direct,
                    Assignment *assignment) {
    double allowed = work_allowed(problem->model, &problem->islands->items[assignment->island]);
    assignment->failed = !load_island(problem, members, allowed - assignment->work, true, direct);
    if (assignment->failed) return;
    direct->fineness *= care;
    if (has_work_left(direct)) advance_assignment(members, direct, assignment);
    assignment->work += direct->system.work;
}

typedef struct {
    const Problem *problem;
    Assignments *direct;
    int32_t *slot_of;
    size_t shares;
} Job;

static void solve_assignment(const Job *job, Direct *direct, Assignment *assignment) {
    const Problem *problem = job->problem;
    const Assignments *lists = job->direct;
    const Island *island = &problem->islands->items[assignment->island];
    bool solving = island->plan != PLAN_BALANCED;
    Members members = {
        lists->bodies.items + assignment->bodies.first,
        assignment->contacts.count ? lists->contacts.items + assignment->contacts.first : NULL,
        assignment->joints.count ? lists->joints.items + assignment->joints.first : NULL,
        assignment->bodies.count,
        solving || problem->outcomes ? assignment->contacts.count : 0,
        assignment->joints.count,
        job->slot_of};
    if (!solving) {
        assignment->failed = !load_island(problem, &members, INFINITY, false, direct);
        if (assignment->failed) return;
        hold_still(direct, problem->stage->duration);
        report_island(direct);
        return;
    }
    if (is_large(island) && !is_worth_solving(island) && has_overlaps(problem, &members)) return;
    attempt(problem, &members, 1, direct, assignment);
    if (!assignment->failed && !assignment->solved && has_work_left(direct))
        attempt(problem, &members, SECOND_CARE, direct, assignment);
}

/* A share is those whose constraints begin in its part of the lists. */
static void solve_shares(void *context, size_t begin, size_t end) {
    const Job *job = context;
    size_t total = job->direct->contacts.count + job->direct->joints.count;
    for (size_t i = 0; i < job->direct->assignments.count; i++) {
        Assignment *assignment = &job->direct->assignments.items[i];
        size_t middle = (size_t)assignment->contacts.first + (size_t)assignment->joints.first +
                        (size_t)(assignment->contacts.count + assignment->joints.count) / 2;
        size_t share = job->shares == 1 ? 0 : middle * job->shares / total;
        if (share >= begin && share < end)
            solve_assignment(job, &job->direct->directs[begin], assignment);
    }
}

/* NOLINTNEXTLINE(readability-non-const-parameter): slot_of is written through the job */
bool solve_directly(const Problem *problem, unsigned plans, int32_t *slot_of, Assignments *direct) {
    if (!list_assignments(problem, plans, direct)) return false;
    if (direct->assignments.count == 0) return true;
    list_bodies(problem, direct);
    list_links(problem, false, direct);
    list_links(problem, true, direct);
    bool shared = direct->assignments.count > 1 &&
                  direct->contacts.count + direct->joints.count >= CONSTRAINTS_WORTH_SHARING;
    Job job = {problem, direct, slot_of, shared ? (size_t)pool_threads(problem->env->pool) : 1};
    pool_run(problem->env->pool, solve_shares, &job, job.shares, 1);
    for (size_t i = 0; i < direct->assignments.count; i++) {
        if (direct->assignments.items[i].failed) return false;
    }
    return true;
}
