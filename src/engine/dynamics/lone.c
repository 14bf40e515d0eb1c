#include "engine/dynamics/lone.h"

/* Slower meetings are resting contact: gravity makes that much speed in two frames. */
static double bounce_threshold(const World *world, const Contact *contact) {
    const Model *model = world->model;
    if (model->solver.restitution_threshold >= 0) return model->solver.restitution_threshold;
    double scale = 0;
    for (int side = 0; side < 2; side++) {
        int32_t body = side ? contact->b : contact->a;
        if (is_dynamic(model, body)) {
            scale = greater(scale, fabs(model->details.items[body].gravity_scale));
        }
    }
    return 2 * model->dt * vec_length(world->gravity) * scale;
}

LoneContact lone_contact(const World *world, const Solver *solver, int32_t item, int32_t a,
                         int32_t b) {
    const Model *model = world->model;
    const Contact *contact = &solver->contacts[item];
    const Pair *pair = &solver->pairs[contact->pair];
    LoneContact lone = {.contact = contact,
                        .a = a,
                        .b = b,
                        .friction = pair->friction,
                        .restitution = pair->restitution,
                        .threshold = pair->restitution > 0 ? bounce_threshold(world, contact) : 0};
    if (pair_is_special(pair->key)) {
        lone.belt_speed = belt_speed(model, pair->key);
        lone.rolling_arm = rolling_arm(model, pair->key);
    }
    return lone;
}

/* In order of colour, kind and contact, whatever the zones. */
static bool list_lanes(World *world, const Solver *solver, bool only_springy, KeyedArray *lanes) {
    const Schedule *schedule = &world->contact_schedule;
    lanes->count = 0;
    for (size_t i = 0; i < schedule->groups.count; i++) {
        const Group *group = &schedule->groups.items[i];
        int32_t first = (int32_t)(group->items - schedule->items.items);
        for (int32_t lane = 0; lane < group->lane_count; lane++) {
            int32_t item = group->items[lane];
            if (only_springy && !(solver->pairs[solver->contacts[item].pair].restitution > 0))
                continue;
            uint64_t key = key_of(group_number(group), item);
            if (!array_push(lanes, (Keyed){key, first + lane})) return false;
        }
    }
    return schedule->zone_count == 1 || sort_keyed(lanes, &world->spare_keys);
}

bool list_lone_contacts(World *world, const Solver *solver, bool only_springy) {
    const Schedule *schedule = &world->contact_schedule;
    KeyedArray *lanes = &world->keys;
    world->lone.count = 0;
    if (!list_lanes(world, solver, only_springy, lanes) ||
        !array_resize(&world->lone, lanes->count))
        return false;
    for (size_t i = 0; i < lanes->count; i++) {
        int32_t lane = lanes->items[i].value;
        world->lone.items[i] = lone_contact(world, solver, schedule->items.items[lane],
                                            schedule->a.items[lane] / OFFSETS_PER_ROW,
                                            schedule->b.items[lane] / OFFSETS_PER_ROW);
    }
    return true;
}

void solve_normals(const Row *inverse, const LoneContact *lone, const double wanted[2],
                   const double held[2], double impulses[2]) {
    if (wanted[0] == -INFINITY || wanted[1] == -INFINITY) {
        int point = wanted[0] == -INFINITY;
        impulses[point] =
            greater(wanted[point] / lone_coupling(inverse, lone, point, point), -held[point]);
        impulses[1 - point] = 0;
        return;
    }
    double first = lone_coupling(inverse, lone, 0, 0), second = lone_coupling(inverse, lone, 1, 1);
    double shared = lone_coupling(inverse, lone, 0, 1);
    double determinant = first * second - shared * shared;
    if (determinant > 1e-9 * first * second) {
        impulses[0] = (second * wanted[0] - shared * wanted[1]) / determinant;
        impulses[1] = (first * wanted[1] - shared * wanted[0]) / determinant;
        if (impulses[0] >= -held[0] && impulses[1] >= -held[1]) return;
    } else {
        impulses[0] = wanted[0] / (2 * first); /* the points act as one, and share the work */
    }
    impulses[0] = greater(impulses[0], -held[0]);
    impulses[1] = greater((wanted[1] - shared * impulses[0]) / second, -held[1]);
    impulses[0] = greater((wanted[0] - shared * impulses[1]) / first, -held[0]);
}

void lone_apply(Row *rows, const Row *inverse, const LoneContact *lone, const double impulses[3]) {
    const Contact *contact = lone->contact;
    Vec normal = {contact->normal_x, contact->normal_y};
    Vec push = vec_add_scaled(vec_scale(normal, impulses[0] + impulses[1]), vec_right(normal),
                              impulses[TANGENT]);
    double turn_a = contact->arm[0].a * impulses[0] + contact->arm[1].a * impulses[1] +
                    contact->lever_a * impulses[TANGENT];
    double turn_b = contact->arm[0].b * impulses[0] + contact->arm[1].b * impulses[1] +
                    contact->lever_b * impulses[TANGENT];
    Row *a = &rows[lone->a], *b = &rows[lone->b], of_a = inverse[lone->a], of_b = inverse[lone->b];
    *a = (Row){(float)(a->x - of_a.x * push.x), (float)(a->y - of_a.x * push.y),
               (float)(a->z - of_a.y * turn_a), 0};
    *b = (Row){(float)(b->x + of_b.x * push.x), (float)(b->y + of_b.x * push.y),
               (float)(b->z + of_b.y * turn_b), 0};
}

void tally_lone(World *world, const LoneContact *lone, const double impulses[3], bool bounced) {
    world->statistics.bounces += bounced;
    if (!world->options.record) return;
    size_t index = (size_t)(lone->contact - world->contacts.items);
    Row *total = &world->record.totals.items[index];
    total->x += (float)impulses[0];
    total->y += (float)impulses[1];
    total->z += (float)impulses[TANGENT];
    world->record.bounced.items[index] |= bounced;
}
