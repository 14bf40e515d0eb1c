/* Solves a System by a semismooth Newton method. With each row either within its bounds or at one,
 * the problem is linear: an iteration solves that, moves every multiplier, and changes every state
 * that is then wrong.
 *
 * A row that joins the matrix may be at odds with others until they leave, and if all were stiff
 * they would fight with huge forces. So it joins soft, and stiffens for as long as it is wrong; or,
 * if the answer is to be polished, for as long as it stays. */
#include "engine/kernels/linear.h"
#include "engine/kernels/set.h"

#include <float.h>

/* Of the System's scale: an error that is as good as none. */
#define NEGLIGIBLE 1e-7
/* Of the bodies' own speeds: what rounding may leave in a row's. */
#define ROUNDING 1e-13

/* The stiffness of a row that is wrong grows by this factor in an iteration. */
#define STIFFENING 4.0
/* An iteration that leaves more than this share of the error has stalled. */
#define STALLED 0.3

/* Of its firmness: the stiffness of a row in a jam, which must yield or fire its bodies out. */
#define YIELDING 0.01

/* After so many iterations the problem counts as hard. */
enum { EASY_ITERATIONS = 3 };

KERNEL double coulomb_bound(const Row *rows, const Row *row) {
    const Row *normal = &rows[row->first_normal];
    return row->friction * (normal[0].center + (row->normal_count > 1 ? normal[1].center : 0));
}

/* The state of a friction row whose contact has yet to push: it sticks unless it slips faster than
 * friction could stop while the contact stops closing. */
KERNEL RowState first_friction_state(const Row *rows, const Row *row, double tolerance) {
    double slip = row->speed + row->bias, stoppable = -INFINITY;
    for (const Row *normal = &rows[row->first_normal];
         normal < &rows[row->first_normal + row->normal_count]; normal++) {
        if (normal->state == WITHIN_BOUNDS)
            stoppable = greater(stoppable, row->friction * row->response *
                                               greater(-(normal->speed + normal->bias), 0) /
                                               normal->response);
    }
    if (fabs(slip) <= stoppable + tolerance) return WITHIN_BOUNDS;
    return slip > 0 ? AT_LOWER : AT_UPPER;
}

/* A running motor must reach its full force at once against whatever stalls it. */
KERNEL double soft_stiffness(const System *system, const Row *row) {
    bool running = row->normal_count == 0 && row->lower < 0 && row->bias != 0;
    return running ? row->firmness : lesser(system->joining / row->response, row->firmness);
}

/* Of a row at its lower bound: whether it is a contact or a stop that is not parting. */
KERNEL bool is_idle(const Row *row, double tolerance) {
    return row->lower == 0 && row->upper == INFINITY && row->speed + row->bias <= tolerance;
}

/* An impulse beyond a bound is wrong by the speed that the excess makes, or by as large a share of
 * the scale as it is of the bound, if that is less. */
KERNEL double error_of_excess(const Row *row, double scale) {
    double excess = fabs(row->impulse - row->center), error = excess * row->response;
    return error * fabs(row->center) > scale * excess ? scale * excess / fabs(row->center) : error;
}

/* These two move a row's center to its impulse, and change its state if that is wrong by `least`.
 */
KERNEL void update_within(const System *system, Row *row, Residual least, Residual *worst) {
    row->center = clamp(row->impulse, row->lower, row->upper);
    worst->speed = greater(worst->speed, fabs(row->speed + row->bias));
    if (row->center == row->impulse) return;
    double excess = error_of_excess(row, system->scale);
    worst->impulse = greater(worst->impulse, excess);
    if (excess > least.impulse) row->state = row->impulse < row->lower ? AT_LOWER : AT_UPPER;
}

/* A blow would reach one more of a line of idle contacts in each iteration; so once, all are tried.
 */
KERNEL void update_bounded(const System *system, Row *row, Residual least, Residual *worst) {
    double drive = row->state == AT_LOWER ? -(row->speed + row->bias) : row->speed + row->bias;
    row->center = row->state == AT_LOWER ? row->lower : row->upper;
    if (row->center != row->impulse)
        worst->impulse = greater(worst->impulse, error_of_excess(row, system->scale));
    if (row->normal_count > 0 && row->upper == 0) {
        row->state = (uint8_t)first_friction_state(system->rows, row, least.speed);
    } else if (row->lower < row->upper &&
               (drive > least.speed ||
                (system->iterations == EASY_ITERATIONS && is_idle(row, least.speed)))) {
        row->state = WITHIN_BOUNDS;
        worst->speed = greater(worst->speed, drive);
    }
}

/* Friction's bounds follow the normal impulses; late on, only half way, so that the two cannot
 * chase each other. */
static Residual update_rigid_rows(System *system, Residual least) {
    const System own = *system;
    Residual worst = {0, 0};
    for (const int32_t *index = own.rigid; index < own.rigid + own.rigid_count; index++) {
        Row *row = &own.rows[*index];
        row->speed = speed_along(&own.gradients[*index], row, own.velocity);
        row->impulse = impulse_in_state(row, row->speed);
        if (row->normal_count > 0) {
            double bound = coulomb_bound(own.rows, row);
            if (own.iterations > 2 * EASY_ITERATIONS && bound > 0) bound = (bound + row->upper) / 2;
            row->lower = -(row->upper = bound);
        }
        bool was_within = row->state == WITHIN_BOUNDS;
        if (was_within) {
            update_within(&own, row, least, &worst);
        } else {
            update_bounded(&own, row, least, &worst);
        }
        if (was_within == (row->state == WITHIN_BOUNDS)) continue;
        system->factored = false;
        row->stiffness = 0;
    }
    return worst;
}

/* Rows that are right to within `enough` stay as they are, and so give way to those that are not.
 */
static void stiffen(System *system, double enough) {
    for (int32_t i = 0; i < system->rigid_count; i++) {
        Row *row = &system->rows[system->rigid[i]];
        if (row->state != WITHIN_BOUNDS || row->stiffness == row->firmness ||
            (row->stiffness > 0 && fabs(row->speed + row->bias) < enough))
            continue;
        row->stiffness = row->stiffness == 0 ? soft_stiffness(system, row)
                                             : lesser(STIFFENING * row->stiffness, row->firmness);
        system->factored = false;
    }
}

/* In a jam the iterations may end with huge forces that push the wrong way. With every center at
 * zero a row can only resist, so this answer adds no energy: a row that slid is given the viscosity
 * that its force had, and rows join the matrix until none is passed. Some may pull that should not.
 */
static void fall_back(System *system, double tolerance) {
    for (int32_t i = 0; i < system->row_count; i++) {
        Row *row = &system->rows[i];
        if (!row->rigid) continue;
        row->stiffness = YIELDING * row->firmness;
        if (row->state != WITHIN_BOUNDS && row->center != 0) {
            row->stiffness = lesser(fabs(row->center) / (fabs(row->speed + row->bias) + tolerance),
                                    row->stiffness);
            row->state = WITHIN_BOUNDS;
        }
        if (row->state == WITHIN_BOUNDS) row->center = 0;
        if (row->normal_count > 0 && row->state != WITHIN_BOUNDS) row->lower = row->upper = 0;
    }
    system->factored = false;
    for (int count = 0; count < 2 * EASY_ITERATIONS && !system->factored; count++) {
        sum_imbalance(system);
        take_step(system);
        measure_speeds(system);
        for (Row *row = system->rows; row < system->rows + system->row_count; row++) {
            row->impulse = impulse_in_state(row, row->speed);
            if (row->state == WITHIN_BOUNDS || !is_idle(row, -tolerance)) continue;
            row->state = WITHIN_BOUNDS;
            system->factored = false;
        }
    }
}

/* The next problem starts stiffer if this one was easy, and soft again if it was hard. */
static void learn(System *system) {
    if (system->iterations < EASY_ITERATIONS && system->factored)
        system->confidence = lesser(system->confidence * STIFFENING, MOST_CONFIDENCE);
    if (system->iterations > EASY_ITERATIONS) system->confidence = LEAST_CONFIDENCE;
}

KERNEL Residual loosened(Residual tolerance, const Accuracy *accuracy) {
    return (Residual){lesser(tolerance.speed * LOOSENING, accuracy->loosest_speed),
                      tolerance.impulse * LOOSENING};
}

/* A problem that is taken up again, slightly changed, is not held to more than it first met. */
static bool refine(System *system, const Accuracy *accuracy) {
    Residual tolerance = accuracy->tolerance;
    for (int done = 1; done < system->iterations && done <= EASY_ITERATIONS + 1; done++)
        tolerance = loosened(tolerance, accuracy);
    double last = system->scale;
    bool met = false, stalled = false;
    for (int count = 0; count < accuracy->most_iterations && system->work < system->most_work;
         count++) {
        if (system->iterations > 0 && (!system->factored || stalled))
            stiffen(system, accuracy->polish ? 0 : tolerance.speed);
        (count == 0 ? sum_imbalance : renew_imbalance)(system);
        take_step(system);
        system->iterations++;
        Residual error = system->residual = update_rigid_rows(
            system, (Residual){tolerance.speed / 2,
                               lesser(tolerance.impulse / 2, DOUBTFUL * system->scale)});
        stalled = error.speed > STALLED * last;
        last = error.speed;
        met = error.speed <= tolerance.speed && error.impulse <= tolerance.impulse;
        bool polishing = accuracy->polish && system->factored && !stalled &&
                         error.speed > 10 * NEGLIGIBLE * system->scale;
        if (met && !polishing) break;
        tolerance = loosened(tolerance, accuracy);
    }
    update_elastic_rows(system);
    learn(system);
    if (met || system->residual.speed <= accuracy->loosest_speed) return true;
    if (accuracy->passive && system->work < system->most_work)
        fall_back(system, accuracy->loosest_speed);
    return false;
}

/* A row that carried something stays as it was; the others join in if the free motion breaks them.
 */
KERNEL RowState first_state(const Row *rows, const Row *row, double tolerance) {
    if (row->normal_count > 0 && row->upper == 0) return first_friction_state(rows, row, tolerance);
    if (row->lower == row->upper) return AT_LOWER;
    double margin = 1e-6 * fabs(row->center); /* a stored force is single precision */
    if (row->center > row->lower + margin && row->center < row->upper - margin)
        return WITHIN_BOUNDS;
    if (row->center != 0) return row->center < 0 ? AT_LOWER : AT_UPPER;
    return row->speed + row->bias < -tolerance ? WITHIN_BOUNDS : AT_LOWER;
}

/* Whether a contact lies across the free motion of its bodies, as one in a stack does across
 * gravity. */
KERNEL bool may_bear(const System *system, int32_t index) {
    const Row *row = &system->rows[index];
    const Twist *push = &system->gradients[index].b,
                *fall = &system->free[row->a < row->b ? row->a : row->b];
    double along = push->x * fall->x + push->y * fall->y;
    return 4 * along * along > fall->x * fall->x + fall->y * fall->y;
}

/* A stop that carried nothing, and whose bodies were parting, probably still carries nothing. */
KERNEL bool was_parting(const System *system, int32_t index, double tolerance) {
    const Row *row = &system->rows[index];
    return row->center == 0 && row->lower == 0 &&
           speed_along(&system->gradients[index], row, system->velocity) + row->bias > tolerance;
}

/* The mass that a row holds up is about its impulse over the scale. */
KERNEL void start_rigid_row(const System *system, int32_t index, double tolerance) {
    Row *row = &system->rows[index];
    if (row->normal_count > 0) row->lower = -(row->upper = coulomb_bound(system->rows, row));
    row->impulse = row->center = clamp(row->center, row->lower, row->upper);
    row->state = (uint8_t)first_state(system->rows, row, tolerance);
    row->stiffness = row->firmness;
    if (system->from_rest) {
        if (row->state == AT_LOWER && is_idle(row, tolerance) && may_bear(system, index))
            row->state = WITHIN_BOUNDS;
        return;
    }
    if (row->lower == -INFINITY || row->state != WITHIN_BOUNDS) return;
    if (row->upper == INFINITY && was_parting(system, index, tolerance)) row->state = AT_LOWER;
    row->stiffness = soft_stiffness(system, row);
    if (row->center != 0)
        row->stiffness = clamp(system->confidence * fabs(row->center) / system->scale,
                               row->stiffness, row->firmness);
}

/* Returns the scale, and leaves each row with its speed in that motion. */
static double measure_free_motion(const System *system) {
    const System own = *system;
    double scale = 0, fastest = 0;
    const Gradient *gradient = own.gradients;
    for (Row *row = own.rows; row < own.rows + own.row_count; row++, gradient++) {
        row->speed = speed_along(gradient, row, own.free);
        double error = row->speed + row->bias;
        if (!row->rigid) {
            if (row->firmness > 0) scale = greater(scale, fabs(error));
            continue;
        }
        row->response = response_of(gradient, row, own.inverse_mass);
        if (row->response == 0 && !row->twin) row->lower = row->upper = row->friction = 0;
        if (row->upper == INFINITY)
            scale = greater(scale, row->lower < 0 || row->center > 0 ? fabs(error) : -error);
        if (row->lower < 0 && row->upper < INFINITY)
            scale = greater(scale, lesser(fabs(error), row->upper * row->response));
    }
    for (int32_t body = 0; body < own.unknown_count; body++)
        fastest = greater(fastest, fabs(own.free[body].x) + fabs(own.free[body].y));
    return scale + ROUNDING / NEGLIGIBLE * fastest + DBL_MIN;
}

static int32_t list_rigid_rows(const System *system) {
    const System own = *system;
    int32_t count = 0;
    for (int32_t i = 0; i < own.row_count; i++) {
        own.rows[i].state = WITHIN_BOUNDS;
        if (own.rows[i].rigid) own.rigid[count++] = i;
    }
    return count;
}

/* Without rigid rows the problem is linear, and needs no guesses or tolerances. */
static void begin(System *system) {
    system->work += 3.0 * (system->row_count + system->unknown_count);
    system->rigid_count = list_rigid_rows(system);
    system->scale = system->rigid_count > 0 ? measure_free_motion(system) : 0;
    const System own = *system;
    for (int32_t i = 0; i < own.rigid_count; i++)
        start_rigid_row(&own, own.rigid[i], NEGLIGIBLE * own.scale);
    system->factored = system->from_rest = false;
    system->iterations = system->factorisations = 0;
}

const SystemKernels OF_SET(system_kernels) = {measure_responses, measure_speeds, begin, refine};
