/* Bounces. Before each small step's drift, every springy contact that the drift would close is
 * resolved as an impact, pair after pair until none closes: so a blow travels down a row of balls.
 *
 * The impact is worked out for the moment within the step at which it happens. The velocity changes
 * now, and the position is set back by what that would add before then, so no time is lost. The
 * cost is a scalar test for each springy contact in each small step. */
#include "engine/dynamics/lone.h"

#include <string.h>

/* Rounds over the contacts in one small step. What still closes after them does not bounce. */
enum { MAX_ROUNDS = 200 };

/* As shares of the contact's size. */
#define FLAT 5e-3     /* two points that land this nearly together land as one */
#define BURIED 0.25   /* deeper, the two are being prised apart, and that is no blow */
#define TOO_SLOW 1e-5 /* the travel in a small step below which rounding would do the bouncing */

typedef struct {
    double speed, time;
} Landing;

/* A speed as the step begins, and what half the step adds to it. */
typedef struct {
    double speed, gain;
} Course;

/* The kick also holds the last step's contact forces, which may be a blow that is already over. It
 * is believed only as far as outside forces could go, or a bounce could throw back what never came.
 */
static inline Course course_of(const Solver *solver, const LoneContact *lone, int which) {
    const BodyRows *rows = &solver->rows;
    Row a = rows->push[lone->a], b = rows->push[lone->b];
    double kick = lone_along(rows->kick, lone, which),
           most = fabsf(a.x) + fabsf(a.y) + fabsf(b.x) + fabsf(b.y);
    return (Course){lone_along(rows->velocity, lone, which) - kick, clamp(kick, -most, most)};
}

/* Speed 0 where the point does not bounce in this step. */
static Landing landing_of(const Solver *solver, const LoneContact *lone, int point, double slack) {
    double gap = lone->contact->gap[point] + lone_along(solver->rows.travel, lone, point);
    if (gap < -BURIED * lone->contact->size) return (Landing){0, INFINITY};
    Course course = course_of(solver, lone, point);
    double gain = course.gain, closing = -course.speed, mean = course.speed + gain;
    if (mean >= 0 || gap + mean * solver->step >= slack) return (Landing){0, INFINITY};
    Landing landing = {closing, 0};
    if (gap > 0) {
        landing.speed = sqrt(greater(closing * closing - 4 * gain * solver->inverse_step * gap, 0));
        landing.time = 2 * gap / (landing.speed + closing);
    }
    double floor = TOO_SLOW * lone->contact->size * solver->inverse_step;
    return landing.speed > greater(lone->threshold, floor) ? landing : (Landing){0, INFINITY};
}

static void strike(const Solver *solver, const LoneContact *lone, const double impulses[3],
                   double time) {
    const BodyRows *rows = &solver->rows;
    double setback[3] = {-time * impulses[0], -time * impulses[1], -time * impulses[TANGENT]};
    lone_apply(rows->velocity, rows->inverse, lone, impulses);
    lone_apply(rows->travel, rows->inverse, lone, setback);
    rows->mark[lone->a] = rows->velocity[lone->a];
    rows->mark[lone->b] = rows->velocity[lone->b];
}

/* The normal impulse and then friction, each of which can only take energy away. */
static void bounce(World *world, const Solver *solver, const LoneContact *lone,
                   const double wanted[2], double time) {
    const BodyRows *rows = &solver->rows;
    double impulses[3] = {0};
    solve_normals(rows->inverse, lone, wanted, (double[2]){0, 0}, impulses);
    bool braced = brace_blow(world, solver, lone, impulses, time);
    if (!braced) strike(solver, lone, impulses, time);
    if (lone->friction > 0) {
        Course course = course_of(solver, lone, TANGENT);
        double slip =
            course.speed + course.gain * 2 * time * solver->inverse_step - lone->belt_speed;
        double bound = lone->friction * (impulses[0] + impulses[1]);
        impulses[TANGENT] =
            clamp(-slip / lone_coupling(rows->inverse, lone, TANGENT, TANGENT), -bound, bound);
        strike(solver, lone, (double[3]){0, 0, impulses[TANGENT]}, braced ? 0 : time);
    }
    tally_lone(world, lone, impulses, true);
}

static bool resolve(World *world, const Solver *solver, const LoneContact *lone) {
    bool two = point_count(lone->contact) == 2;
    Landing landings[2] = {landing_of(solver, lone, 0, 0), {0, INFINITY}};
    if (two) landings[1] = landing_of(solver, lone, 1, 0);
    int first = landings[1].time < landings[0].time;
    if (landings[first].speed == 0) return false;
    double wanted[2] = {-INFINITY, -INFINITY}, flat = FLAT * lone->contact->size;
    wanted[first] = (1 + lone->restitution) * landings[first].speed;
    Landing other = two ? landing_of(solver, lone, 1 - first, flat) : (Landing){0, 0};
    if (other.speed > 0 && (other.time - landings[first].time) * other.speed < flat) {
        wanted[1 - first] = (1 + lone->restitution) * other.speed;
    }
    bounce(world, solver, lone, wanted, landings[first].time);
    return true;
}

bool begin_impacts(World *world, const Solver *solver) {
    world->lone.count = 0;
    return !world->model->has_restitution ||
           (list_lone_contacts(world, solver, true) &&
            array_reserve(&world->row_changed, world->row_count + 1) && begin_bracing(world));
}

void resolve_impacts(World *world, const Solver *solver) {
    if (world->lone.count == 0) return;
    /* A contact is tested again only if one of its bodies has been struck since its last test. */
    int32_t *changed = world->row_changed.items, strikes = 0;
    memset(changed, 0, world->row_count * sizeof *changed);
    for (int round = 0; round < MAX_ROUNDS; round++) {
        int32_t strikes_before = strikes;
        for (size_t i = 0; i < world->lone.count; i++) {
            LoneContact *lone = &world->lone.items[i];
            if (round > 0 && higher_of(changed[lone->a], changed[lone->b]) <= lone->seen) continue;
            lone->seen = strikes;
            if (resolve(world, solver, lone)) changed[lone->a] = changed[lone->b] = ++strikes;
        }
        if (strikes == strikes_before) return;
    }
    world->statistics.bounce_bound_hits++;
}
