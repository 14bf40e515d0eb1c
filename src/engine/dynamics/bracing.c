/* A body on a hinge, or lying on the floor, is heavier to hit than its mass says. So a blow is
 * first tried out on the joints and resting contacts near it, and scaled by how much less they let
 * move.
 *
 * The cost is a few passes over at most MOST_STRUTS directions, for each bounce that has any. */
#include "engine/dynamics/lone.h"

#include <string.h>

enum { MOST_STRUTS = 96, MOST_MEMBERS = MOST_STRUTS + 2, PASSES = 12, NO_BRACE = -1 };
/* Bodies that are held more firmly than this cannot be parted by any blow. */
#define MOST_GAIN 1e4

typedef struct {
    int32_t row;
    double inverse_mass, inverse_inertia;
    Vec change;
    double spin;
} Member;

/* One direction of a brace, between two members. */
typedef struct {
    const Brace *brace;
    Direction way;
    Member *a, *b;
    double impulse, least;
    int point;
} Strut;

typedef struct {
    Member members[MOST_MEMBERS];
    Strut struts[MOST_STRUTS];
    int member_count, strut_count;
} Trial;

bool begin_bracing(World *world) {
    world->braces.count = world->first_brace.count = 0;
    return array_reserve(&world->first_brace, world->row_count + 1) &&
           array_reserve(&world->braces,
                         world->contact_schedule.link_count + world->joint_schedule.link_count);
}

static void list_group(World *world, const Solver *solver, const Group *group, bool joint) {
    int32_t *first = world->first_brace.items;
    for (int32_t lane = 0; lane < group->lane_count; lane++) {
        const Pair *pair = joint ? NULL : &solver->pairs[solver->contacts[group->items[lane]].pair];
        if (pair && (pair->restitution > 0 || !(normal_force(&pair->forces) > 0))) continue;
        int32_t a = row_a(group, lane), b = row_b(group, lane);
        world->braces.items[world->braces.count] =
            (Brace){group, lane, {first[a], first[b]}, joint, false};
        first[a] = first[b] = (int32_t)world->braces.count++;
    }
}

static void list_braces(World *world, const Solver *solver) {
    world->first_brace.count = world->row_count;
    memset(world->first_brace.items, 0xFF, world->row_count * sizeof(int32_t));
    for (int joint = 0; joint < 2; joint++) {
        const Schedule *schedule = joint ? &world->joint_schedule : &world->contact_schedule;
        for (size_t i = 0; i < schedule->groups.count; i++)
            list_group(world, solver, &schedule->groups.items[i], joint);
    }
}

static Member *member_for(Trial *trial, const Solver *solver, int32_t row) {
    for (int i = 0; i < trial->member_count; i++) {
        if (trial->members[i].row == row) return &trial->members[i];
    }
    Row inverse = solver->rows.inverse[row];
    trial->members[trial->member_count] = (Member){row, inverse.x, inverse.y, {0, 0}, 0};
    return &trial->members[trial->member_count++];
}

static void add_struts(const World *world, const Solver *solver, Trial *trial, const Brace *brace) {
    const Group *group = brace->group;
    Member *a = member_for(trial, solver, row_a(group, brace->lane));
    Member *b = member_for(trial, solver, row_b(group, brace->lane));
    Direction ways[3];
    bool stop = false;
    int count;
    if (brace->joint) {
        count = world->kernels->joints->held_directions(group, (size_t)brace->lane, ways, &stop);
    } else {
        LoneContact lone = {.contact = &solver->contacts[group->items[brace->lane]]};
        count = point_count(lone.contact);
        for (int point = 0; point < count; point++) ways[point] = direction_of(&lone, point);
    }
    for (int i = 0; i < count; i++) {
        bool only_pushes = !brace->joint || (stop && i == count - 1);
        trial->struts[trial->strut_count++] =
            (Strut){brace, ways[i], a, b, 0, only_pushes ? 0 : -INFINITY, i};
    }
}

/* Outward from the two that meet, for as long as there is room. */
static void gather_struts(World *world, const Solver *solver, Trial *trial) {
    for (int i = 0; i < trial->member_count; i++) {
        int32_t row = trial->members[i].row, next = world->first_brace.items[row];
        while (next != NO_BRACE && trial->strut_count + 3 <= MOST_STRUTS) {
            Brace *brace = &world->braces.items[next];
            if (!brace->taken) add_struts(world, solver, trial, brace);
            brace->taken = true;
            next = brace->next[row_b(brace->group, brace->lane) == row];
        }
    }
    for (int i = 0; i < trial->strut_count; i++) {
        world->braces.items[trial->struts[i].brace - world->braces.items].taken = false;
    }
}

static void push(Member *a, Member *b, Direction way, double impulse) {
    a->change = vec_add_scaled(a->change, way.direction, -impulse * a->inverse_mass);
    b->change = vec_add_scaled(b->change, way.direction, impulse * b->inverse_mass);
    a->spin -= impulse * way.arm_a * a->inverse_inertia;
    b->spin += impulse * way.arm_b * b->inverse_inertia;
}

static double speed_along(const Member *a, const Member *b, Direction way) {
    return vec_dot(way.direction, vec_sub(b->change, a->change)) + way.arm_b * b->spin -
           way.arm_a * a->spin;
}

static void hold(Strut *strut) {
    Member *a = strut->a, *b = strut->b;
    Direction way = strut->way;
    double response = (a->inverse_mass + b->inverse_mass) * vec_dot(way.direction, way.direction) +
                      a->inverse_inertia * way.arm_a * way.arm_a +
                      b->inverse_inertia * way.arm_b * way.arm_b;
    if (response == 0) return;
    double speed = speed_along(a, b, way);
    double impulse = greater(strut->impulse - speed / response, strut->least);
    push(a, b, way, impulse - strut->impulse);
    strut->impulse = impulse;
}

/* Twice the kinetic energy of the changes. */
static double energy_of(const Trial *trial) {
    double sum = 0;
    for (const Member *member = trial->members; member < trial->members + trial->member_count;
         member++) {
        if (member->inverse_mass > 0)
            sum += vec_dot(member->change, member->change) / member->inverse_mass;
        if (member->inverse_inertia > 0)
            sum += member->spin * member->spin / member->inverse_inertia;
    }
    return sum;
}

/* Braces should be at rest, but in the midst of a pile-up they are not: this is the energy that
 * pushing on them would add. */
static double work_on_struts(const Solver *solver, const Trial *trial) {
    double sum = 0;
    for (const Strut *strut = trial->struts; strut < trial->struts + trial->strut_count; strut++) {
        int32_t a = strut->a->row, b = strut->b->row;
        sum += strut->impulse * (rows_along(solver->rows.velocity, a, b, strut->way) -
                                 rows_along(solver->rows.kick, a, b, strut->way));
    }
    return greater(sum, 0);
}

static void tally_strut(World *world, const Solver *solver, const Strut *strut, double impulse) {
    int32_t item = strut->brace->group->items[strut->brace->lane];
    if (!strut->brace->joint) {
        double impulses[3] = {strut->point ? 0 : impulse, strut->point ? impulse : 0, 0};
        tally_lone(world, &(LoneContact){.contact = &solver->contacts[item]}, impulses, false);
        return;
    }
    JointState *joint = &world->joints[item];
    joint->impulse_x += (float)(impulse * strut->way.direction.x);
    joint->impulse_y += (float)(impulse * strut->way.direction.y);
    joint->angular_impulse_a -= (float)(impulse * strut->way.arm_a);
    joint->angular_impulse_b += (float)(impulse * strut->way.arm_b);
}

static void add_to_row(Row *row, const Member *member, double factor) {
    *row = (Row){(float)(row->x + factor * member->change.x),
                 (float)(row->y + factor * member->change.y),
                 (float)(row->z + factor * member->spin), 0};
}

bool brace_blow(World *world, const Solver *solver, const LoneContact *lone, double impulses[3],
                double time) {
    if (world->first_brace.count == 0) list_braces(world, solver);
    if (world->first_brace.items[lone->a] == NO_BRACE &&
        world->first_brace.items[lone->b] == NO_BRACE)
        return false;
    Trial trial;
    trial.member_count = trial.strut_count = 0;
    Member *a = member_for(&trial, solver, lone->a), *b = member_for(&trial, solver, lone->b);
    gather_struts(world, solver, &trial);
    for (int point = 0; point < 2; point++) push(a, b, direction_of(lone, point), impulses[point]);
    double unheld = energy_of(&trial);
    for (int pass = 0; pass < PASSES; pass++) {
        for (int i = 0; i < trial.strut_count; i++) hold(&trial.struts[i]);
    }
    /* Once the passes have converged, the blow's work and the energy that it leaves are equal. */
    double held = energy_of(&trial), work = 0;
    for (int point = 0; point < 2; point++)
        work += impulses[point] * speed_along(a, b, direction_of(lone, point));
    double gain =
        (unheld - (1 + lone->restitution) * work_on_struts(solver, &trial)) / greater(held, work);
    if (!(held * MOST_GAIN > unheld && work > held / 2 && gain > 0.5)) return false;
    for (int i = 0; i < trial.member_count; i++) {
        const Member *member = &trial.members[i];
        add_to_row(&solver->rows.velocity[member->row], member, gain);
        add_to_row(&solver->rows.travel[member->row], member, -gain * time);
        solver->rows.mark[member->row] = solver->rows.velocity[member->row];
    }
    for (int i = 0; i < trial.strut_count; i++)
        tally_strut(world, solver, &trial.struts[i], gain * trial.struts[i].impulse);
    impulses[0] *= gain;
    impulses[1] *= gain;
    return true;
}
