/* Loads an island: the order of its bodies, room for it, the bodies, and then its rows. */
#include "engine/direct/direct.h"

/* A row's greatest stiffness, in masses of the island. A lock gives 1 / this of what the island
 * would fall in a step. A taut chain cannot be rigid, or the least load across it would call up an
 * infinite tension; an angle has no such trouble, and has long levers on it. */
#define FIRMNESS 300.0
#define ANGULAR_FIRMNESS 1e5
#define STOP_FIRMNESS 1e3
/* In the row's own effective masses: any more, and doubles would lose the lighter body. */
#define MOST_FIRMNESS 1e11

enum { JOINT_ROWS = 6, CONTACT_ROWS = 4, TWISTS = 5 };

static bool list_edges(const Model *model, const Link *links, int32_t count, const int32_t *slot_of,
                       Ordering *ordering) {
    if (!array_reserve(&ordering->edges, ordering->edges.count + (size_t)count + 1)) return false;
    GraphEdge *edge = ordering->edges.items + ordering->edges.count;
    for (int32_t i = 0, dynamic_count = model->dynamic_count; i < count; i++) {
        int32_t a = links[i].a, b = links[i].b;
        if (higher_of(a, b) < dynamic_count) *edge++ = (GraphEdge){slot_of[a], slot_of[b]};
    }
    ordering->edges.count = (size_t)(edge - ordering->edges.items);
    return true;
}

static bool choose_slots(const Model *model, const Members *members, double most_work, bool solving,
                         Ordering *ordering) {
    for (int32_t i = 0; i < members->body_count; i++) members->slot_of[members->bodies[i]] = i;
    ordering->count = members->body_count;
    ordering->edges.count = ordering->update_count = ordering->block_body.count = 0;
    if (!solving) return true;
    if (!list_edges(model, members->joints, members->joint_count, members->slot_of, ordering) ||
        !list_edges(model, members->contacts, members->contact_count, members->slot_of, ordering) ||
        (model->has_gears && !list_gear_edges(model, members, ordering)) ||
        !order_by_minimum_degree(ordering, most_work)) {
        return false;
    }
    if ((double)ordering->update_count > most_work) return true;
    for (int32_t i = 0; i < members->body_count; i++)
        members->slot_of[members->bodies[i]] = ordering->place.items[i];
    return true;
}

static bool reserve_configuration(Configuration *configuration, size_t bodies, size_t rows) {
    return array_reserve(&configuration->travel, bodies) &&
           array_reserve(&configuration->gradients, rows) &&
           array_reserve(&configuration->values, rows);
}

static bool make_room(const Members *members, Direct *direct) {
    /* A gear is two joints, and each of its four bodies may need a slot. */
    size_t joints = (size_t)members->joint_count * (direct->problem->model->has_gears ? 4 : 1);
    size_t contacts = (size_t)members->contact_count;
    size_t bodies = (size_t)members->body_count + 1 + joints + contacts,
           rows = JOINT_ROWS * joints + CONTACT_ROWS * contacts + 1;
    const Ordering *ordering = &direct->ordering;
    size_t matrix = ordering->block_body.count + 1 + bodies;
    direct->bodies.count = direct->joints.count = direct->contacts.count = 0;
    if (!array_reserve(&direct->bodies, bodies) || !array_reserve(&direct->joints, joints) ||
        !array_reserve(&direct->contacts, contacts) || !array_reserve(&direct->laws, rows) ||
        !array_reserve(&direct->rows, rows) || !array_reserve(&direct->rigid_rows, rows) ||
        !array_reserve(&direct->twists, TWISTS * bodies) ||
        !array_reserve(&direct->blocks, (joints > 0 ? 2 : 1) * matrix) ||
        !reserve_configuration(&direct->now, bodies, rows) ||
        !reserve_configuration(&direct->next, bodies, rows)) {
        return false;
    }
    Twist *twists = direct->twists.items;
    System *system = &direct->system;
    system->mass = direct->mass = twists;
    system->inverse_mass = direct->inverse_mass = twists + bodies;
    system->free = direct->free = twists + 2 * bodies;
    system->velocity = twists + 3 * bodies;
    system->step = twists + 4 * bodies;
    system->rows = direct->rows.items;
    system->rigid = direct->rigid_rows.items;
    system->gradients = direct->now.gradients.items;
    Block *blocks = direct->blocks.items;
    system->factor = (Factor){.column_start = ordering->column_start.items,
                              .block_body = ordering->block_body.items,
                              .blocks = blocks,
                              .diagonal = blocks + ordering->block_body.count + 1,
                              .elastic = blocks + matrix,
                              .block_count = ordering->block_body.count,
                              .update_count = ordering->update_count};
    return true;
}

static void load_body(Direct *direct, int32_t slot, int32_t index) {
    const Problem *problem = direct->problem;
    const BodyDetail *detail = &problem->model->details.items[index];
    const Body *body = &problem->model->bodies.items[index];
    const Motion *motion = &problem->motion[index];
    const Acceleration *push = &problem->acceleration[index];
    double inertia = body->inverse_inertia > 0 ? detail->mass.inertia : NO_TURNING;
    Twist velocity = direct->system.velocity[slot] =
        (Twist){motion->velocity.x, motion->velocity.y, motion->spin, 0};
    DirectBody *own = &direct->bodies.items[slot];
    own->body = index;
    own->mass = detail->mass.mass;
    own->inertia = inertia;
    own->size = body->size > 0 ? body->size : 1;
    own->linear_damping = detail->linear_damping;
    own->angular_damping = detail->angular_damping;
    own->is_damped = body->damped;
    own->acceleration = (Twist){push->linear.x, push->linear.y, push->angular, 0};
    own->previous = velocity;
    own->lever = own->added = 0;
    set_mass(direct, slot, own->mass, inertia);
    direct->now.travel.items[slot] = (Travel){0};
    direct->total_mass += detail->mass.mass;
    double strength = fabs(push->linear.x) + fabs(push->linear.y);
    direct->strongest = greater(direct->strongest, strength);
    direct->nominal_energy += NOMINAL_TRAVEL * own->mass * own->size * strength;
    if (is_watched(problem->ledger, index)) direct->watched = slot;
}

static int32_t add_fixed_body(Direct *direct, int32_t index, const Motion *motion) {
    int32_t slot = direct->system.body_count++;
    static const DirectBody blank;
    direct->bodies.items[slot] = blank;
    direct->bodies.items[slot].body = index;
    direct->free[slot] = direct->system.velocity[slot] =
        (Twist){motion->velocity.x, motion->velocity.y, motion->spin, 0};
    direct->mass[slot] = direct->inverse_mass[slot] = (Twist){0};
    direct->now.travel.items[slot] = (Travel){0};
    return slot;
}

static void load_bodies(Direct *direct, const Members *members) {
    for (int32_t i = 0; i < members->body_count; i++)
        load_body(direct, members->slot_of[members->bodies[i]], members->bodies[i]);
    for (int32_t i = 0; members->joint_count > 0 && i < members->body_count; i++) {
        DirectBody *body = &direct->bodies.items[i];
        body->rotation = phys2d_direction(direct->problem->motion[body->body].angle);
    }
    add_fixed_body(direct, PHYS2D_NONE, &(Motion){0});
}

int32_t slot_for_support(Direct *direct, int32_t body) {
    const Motion *motion = &direct->problem->motion[body];
    int32_t slot = direct->system.body_count - 1;
    if (!is_moving(motion))
        slot = direct->system.unknown_count;
    else if (direct->bodies.items[slot].body != body)
        slot = add_fixed_body(direct, body, motion);
    if (direct->support == PHYS2D_NONE) direct->support = slot;
    return slot;
}

/* min(masses max(total, effective), MOST_FIRMNESS effective), which seldom needs the division. */
static double firmness_for(double masses, double total_mass, double response) {
    double ratio = total_mass * response;
    if (ratio >= 1 && masses * ratio <= MOST_FIRMNESS) return masses * total_mass;
    return response > 0 ? (ratio < 1 ? masses : MOST_FIRMNESS) / response : 0;
}

static void finish_rows(Direct *direct) {
    const Law *law = direct->laws.items;
    const Gradient *gradient = direct->now.gradients.items;
    double total_mass = direct->total_mass;
    bool driven = has_moving_support(direct);
    direct->problem->env->kernels->system->measure_responses(&direct->system);
    for (Row *row = direct->rows.items, *end = row + direct->system.row_count; row < end;
         row++, law++, gradient++) {
        row->block = row > direct->rows.items && row[-1].a == row->a && row[-1].b == row->b
                         ? row[-1].block
                         : block_between(&direct->ordering, row->a, row->b);
        double firmness = law->kind == ROW_LOCK
                              ? (is_angular(gradient) ? ANGULAR_FIRMNESS : FIRMNESS)
                              : STOP_FIRMNESS;
        row->firmness = firmness_for(firmness, total_mass, row->response);
        if (law->kind == ROW_DRAG) driven |= law->drag.speed != 0;
    }
    direct->is_driven = driven;
}

bool load_island(const Problem *problem, const Members *members, double most_work, bool solving,
                 Direct *direct) {
    direct->problem = problem;
    direct->system.unknown_count = direct->system.body_count = members->body_count;
    direct->system.row_count = 0;
    direct->system.joining = JOINING;
    direct->system.most_work = most_work;
    if (!choose_slots(problem->model, members, most_work / 4, solving, &direct->ordering))
        return false;
    direct->system.work = 4 * (double)direct->ordering.update_count;
    if (!has_work_left(direct)) return true;
    direct->system.work = (double)direct->ordering.update_count +
                          30.0 * (members->contact_count + members->joint_count);
    if (!make_room(members, direct)) return false;
    direct->least_size = INFINITY;
    direct->fineness = problem->model->iterations / (double)DEFAULT_ITERATIONS;
    direct->total_mass = direct->nominal_energy = direct->strongest = direct->steps =
        direct->bounces = 0;
    direct->has_restitution = direct->has_couplings = direct->bounded = direct->out_of_bounces =
        false;
    direct->has_springs = direct->is_driven = false;
    direct->watched = direct->support = PHYS2D_NONE;
    direct->damped = (Twist){0};
    load_bodies(direct, members);
    load_island_joints(direct, members);
    load_island_contacts(direct, members);
    linearise(direct, &direct->now);
    if (solving) finish_rows(direct);
    if (solving && direct->has_couplings) finish_gear_rows(direct);
    return true;
}
