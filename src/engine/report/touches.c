/* Contacts as the user sees them: one for each point over the whole frame, however it was cut. */
#include "engine/collide/collide.h"
#include "engine/dynamics/lone.h"
#include "engine/report/report.h"

#include <string.h>

/* Bodies that were touching go on doing so across a gap of this share of their size. */
#define STILL_TOUCHING 5e-3

/* Before solving, while the links are still in their contacts' order. */
bool clear_totals(World *world) {
    Record *record = &world->record;
    size_t count =
        world->links.count ? (size_t)world->links.items[world->links.count - 1].item + 1 : 0;
    if (!world->options.record || count == 0) return true;
    if (!array_reserve(&record->totals, count) || !array_reserve(&record->bounced, count)) {
        return false;
    }
    memset(record->totals.items, 0, count * sizeof(Row));
    memset(record->bounced.items, 0, count * sizeof(bool));
    return true;
}

static phys2d_contact with_lower_body_first(phys2d_contact contact) {
    if (contact.a < contact.b) return contact;
    phys2d_contact turned = contact;
    turned.a = contact.b, turned.b = contact.a;
    turned.shape_a = contact.shape_b, turned.shape_b = contact.shape_a;
    turned.angular_impulse_a = contact.angular_impulse_b;
    turned.angular_impulse_b = contact.angular_impulse_a;
    turned.normal = vec_scale(contact.normal, -1);
    turned.impulse = vec_scale(contact.impulse, -1);
    return turned;
}

/* The solver measures a static body's arms from its piece. */
static double moment_of_offset(const World *world, int32_t piece, Vec impulse) {
    int32_t body = world->model->body_of_solid.items[piece];
    if (!is_static(world->model, body)) return 0;
    Vec center = placed_center(&world->placements[piece]);
    return vec_cross(vec_sub(center, world->motion[body].position), impulse);
}

/* Friction and rolling resistance are shared between the points as their loads are. */
static void share_impulses(const Contact *contact, int point, Row total, phys2d_contact *report) {
    double load = (double)total.x + total.y, own = point ? total.y : total.x;
    double share = load > 0 ? own / load : 0;
    report->normal_impulse = own;
    report->friction_impulse = share * total.z;
    report->impulse = vec_add_scaled(vec_scale(report->normal, own), vec_right(report->normal),
                                     report->friction_impulse);
    report->angular_impulse_a =
        -(own * contact->arm[point].a + share * ((double)total.z * contact->lever_a + total.w));
    report->angular_impulse_b =
        own * contact->arm[point].b + share * ((double)total.z * contact->lever_b + total.w);
}

static bool report_point(World *world, const Solver *solver, const LoneContact *lone, int point) {
    const Contact *contact = lone->contact;
    size_t item = (size_t)(contact - solver->contacts);
    const Pair *pair = &solver->pairs[contact->pair];
    int32_t a = pair_a(pair->key), b = pair_b(pair->key);
    double gap = contact->gap[point] + lone_along(solver->rows.travel, lone, point);
    double slip = lone_along(solver->rows.velocity, lone, TANGENT) - lone->belt_speed;
    /* On the body that moves less, since after a bounce the other has left. */
    bool on_b = solver->rows.inverse[lone->b].x < solver->rows.inverse[lone->a].x;
    Row travel = solver->rows.travel[on_b ? lone->b : lone->a];
    phys2d_contact report = {.a = source_of(world, contact->a),
                             .b = source_of(world, contact->b),
                             .shape_a = world->model->solids.items[a].shape,
                             .shape_b = world->model->solids.items[b].shape,
                             .point = vec_add(contact_point(world, contact, point, on_b ? b : a),
                                              (Vec){travel.x, travel.y}),
                             .normal = {contact->normal_x, contact->normal_y},
                             .depth = greater(-gap, 0),
                             .friction = pair->friction,
                             .restitution = pair->restitution,
                             .sliding = fabs(slip) > 1e-4 * contact->size &&
                                        fabsf(pair->forces.friction) >=
                                            0.999F * pair->friction * normal_force(&pair->forces),
                             .bounced = world->record.bounced.items[item]};
    share_impulses(contact, point, solver->totals[item], &report);
    report.angular_impulse_a -= moment_of_offset(world, a, report.impulse);
    report.angular_impulse_b += moment_of_offset(world, b, report.impulse);
    bool touching = report.normal_impulse > 0 || gap < 0;
    if (!touching && gap > STILL_TOUCHING * contact->size) return true;
    Touch touch = {key_of(a, 2 * b + point), with_lower_body_first(report), touching};
    return array_push(&world->record.touches, touch);
}

bool report_touches(World *world, const Solver *solver) {
    for (size_t i = 0; world->options.record && i < world->lone.count; i++) {
        const LoneContact *lone = &world->lone.items[i];
        for (int point = 0; point < point_count(lone->contact); point++) {
            if (!report_point(world, solver, lone, point)) return false;
        }
    }
    return true;
}

/* By bodies, then by point, then by time. */
static bool order_touches(World *world) {
    const Touch *touches = world->record.touches.items;
    KeyedArray *order = &world->keys;
    if (!array_resize(order, world->record.touches.count)) return false;
    for (size_t i = 0; i < order->count; i++) {
        order->items[i] = (Keyed){touches[i].point_key, (int32_t)i};
    }
    if (!sort_keyed(order, &world->spare_keys)) return false;
    for (size_t i = 0; i < order->count; i++) {
        const phys2d_contact *contact = &touches[order->items[i].value].contact;
        order->items[i].key = key_of(contact->a, contact->b);
    }
    return sort_keyed(order, &world->spare_keys);
}

/* The geometry is that of the latest stage in which the point pushed. */
static void add_later(phys2d_contact *sum, const phys2d_contact *later) {
    phys2d_contact earlier = *sum;
    if (later->normal_impulse == 0 && earlier.normal_impulse > 0) return;
    *sum = *later;
    sum->normal_impulse += earlier.normal_impulse;
    sum->friction_impulse += earlier.friction_impulse;
    sum->impulse = vec_add(sum->impulse, earlier.impulse);
    sum->angular_impulse_a += earlier.angular_impulse_a;
    sum->angular_impulse_b += earlier.angular_impulse_b;
    sum->bounced |= earlier.bounced;
}

static bool merge_touches(World *world) {
    Record *record = &world->record;
    const Touch *last = NULL;
    record->contacts.count = record->found.count = 0;
    for (size_t i = 0; i < world->keys.count; i++) {
        Keyed bodies = world->keys.items[i];
        const Touch *touch = &record->touches.items[bodies.value];
        if ((touch->touching || has_key(&record->touching, bodies.key)) &&
            !array_push(&record->found, bodies)) {
            return false;
        }
        if (!touch->touching) continue;
        if (last && last->point_key == touch->point_key) {
            add_later(&record->contacts.items[record->contacts.count - 1], &touch->contact);
        } else if (!array_push(&record->contacts, touch->contact)) {
            return false;
        }
        last = touch;
    }
    keep_unique(&record->found);
    return true;
}

static bool report_beginnings(World *world) {
    Record *record = &world->record;
    for (size_t i = 0; i < record->contacts.count; i++) {
        const phys2d_contact *contact = &record->contacts.items[i];
        uint64_t bodies = key_of(contact->a, contact->b);
        if (has_key(&record->touching, bodies)) continue;
        bool first = i == 0 || key_of(contact[-1].a, contact[-1].b) != bodies;
        if (first && !report_event(world, PHYS2D_CONTACT_BEGIN, bodies)) return false;
        phys2d_event *event = &record->unsorted_events.items[record->unsorted_events.count - 1];
        event->impulse += contact->normal_impulse;
        double weight = event->impulse > 0 ? contact->normal_impulse / event->impulse : 1;
        event->point = first ? contact->point : vec_mix(event->point, contact->point, weight);
    }
    return true;
}

/* Sleepers are not tested, and keep the touches that they had. */
static bool lies_untested(const World *world, uint64_t sources) {
    int32_t a = world->model->body_of_source.items[key_high(sources)];
    int32_t b = world->model->body_of_source.items[key_low(sources)];
    return world->status[a].alive && world->status[b].alive && !is_awake(world, a) &&
           !is_awake(world, b);
}

static bool report_endings(World *world) {
    Record *record = &world->record;
    KeyedArray *touching = &record->touching;
    size_t kept = 0;
    for (size_t i = 0; i < touching->count; i++) {
        Keyed bodies = touching->items[i];
        if (has_key(&record->found, bodies.key)) continue;
        if (lies_untested(world, bodies.key)) {
            touching->items[kept++] = bodies;
        } else if (!report_event(world, PHYS2D_CONTACT_END, bodies.key)) {
            return false;
        }
    }
    touching->count = kept;
    for (size_t i = 0; i < record->found.count; i++) {
        if (!array_push(touching, record->found.items[i])) return false;
    }
    return sort_keyed(touching, &world->spare_keys);
}

bool sum_up_touches(World *world) {
    return order_touches(world) && merge_touches(world) && report_beginnings(world) &&
           report_endings(world);
}
