/* Turns an island's contacts into rows. */
#include "engine/direct/direct.h"

/* Two corners nearer than this share of a size have no normal to follow. */
#define LEAST_RADIUS 0.02

/* The narrow phase gives the levers of the deeper point. The other stands off the face by its gap.
 */
static void place_points(const Contact *source, DirectContact *contact) {
    Vec normal = contact->normal, tangent = vec_right(normal);
    double deepest = lesser_float(source->gap[0], source->gap[1]);
    for (int point = 0; point < contact->points; point++) {
        double lift = source->gap[point] - deepest;
        double height_a =
            -source->lever_a - contact->radius_a - (contact->face == FACE_OF_B ? lift : 0);
        double height_b =
            -source->lever_b + contact->radius_b + (contact->face == FACE_OF_A ? lift : 0);
        contact->gap[point] = source->gap[point];
        contact->center_a[point] =
            vec_add_scaled(vec_scale(normal, height_a), tangent, source->arm[point].a);
        contact->center_b[point] =
            vec_add_scaled(vec_scale(normal, height_b), tangent, source->arm[point].b);
    }
}

static Law *add_coulomb_row(Direct *direct, const DirectContact *contact, double size,
                            double coefficient, double force) {
    int32_t index = direct->system.row_count;
    Row *row = &direct->rows.items[index];
    Law *law = add_row(direct, contact->a, contact->b, ROW_DRAG, size, force);
    direct->now.values.items[index] = direct->next.values.items[index] = 0;
    row->friction = coefficient;
    row->first_normal = contact->rows.first;
    law->normal_count = contact->points;
    return law;
}

static void add_contact_rows(Direct *direct, const Contact *source, DirectContact *contact) {
    const Model *model = direct->problem->model;
    const Pair *pair = &direct->problem->pairs[source->pair];
    const ContactForces *forces = &pair->forces;
    double size = source->size, second = contact->points == 2 ? second_force(forces) : 0;
    /* The load of a lone point goes to the deeper of the two that follow it. */
    if (forces->normal[1] == NO_FORCE && source->gap[1] < source->gap[0])
        second = forces->normal[0];
    add_row(direct, contact->a, contact->b, ROW_STOP, size, normal_force(forces) - second);
    if (contact->points == 2) add_row(direct, contact->a, contact->b, ROW_STOP, size, second);
    bool special = pair_is_special(pair->key);
    double arm = special ? rolling_arm(model, pair->key) : 0;
    contact->has_friction = pair->friction > 0;
    contact->has_rolling = arm > 0;
    if (contact->has_friction)
        add_coulomb_row(direct, contact, size, pair->friction, forces->friction)->drag.speed =
            special ? belt_speed(model, pair->key) : 0;
    if (contact->has_rolling)
        add_coulomb_row(direct, contact, size, arm / size, forces->rolling / size)->unit = size;
    contact->rows.count = direct->system.row_count - contact->rows.first;
}

static void load_contact(Direct *direct, const Members *members, const Link *link) {
    const Problem *problem = direct->problem;
    const Contact *source = &problem->contacts[link->item];
    const Pair *pair = &problem->pairs[source->pair];
    DirectContact *contact = &direct->contacts.items[direct->contacts.count++];
    int32_t a = slot_in_island(direct, members, source->a),
            b = slot_in_island(direct, members, source->b);
    *contact =
        (DirectContact){.item = link->item,
                        .a = a,
                        .b = b,
                        .rows = {direct->system.row_count, 0},
                        .points = (uint8_t)point_count(source),
                        .face = (uint8_t)source->face,
                        .normal = vec_unit((Vec){source->normal_x, source->normal_y}),
                        .radius_a = problem->model->solids.items[pair_a(pair->key)].radius,
                        .radius_b = problem->model->solids.items[pair_b(pair->key)].radius,
                        .restitution = pair->restitution,
                        .threshold = pair->restitution > 0 ? bounce_threshold(problem, source) : 0};
    if (contact->face == NO_FACE &&
        source->gap[0] + contact->radius_a + contact->radius_b < LEAST_RADIUS * source->size)
        contact->face = FIXED_PLANE;
    direct->has_restitution |= pair->restitution > 0;
    place_points(source, contact);
    add_contact_rows(direct, source, contact);
}

void load_island_contacts(Direct *direct, const Members *members) {
    for (int32_t i = 0; i < members->contact_count; i++)
        load_contact(direct, members, &members->contacts[i]);
}
