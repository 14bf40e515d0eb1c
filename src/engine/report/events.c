/* A step's events, in order of body. */
#include "engine/report/report.h"

void begin_report(World *world) {
    Record *record = &world->record;
    record->touches.count = record->waypoints.count = record->unsorted_events.count = 0;
}

bool report_event(World *world, phys2d_event_type type, uint64_t sources) {
    phys2d_event event = {
        .type = type, .a = key_high(sources), .b = key_low(sources), .joint = PHYS2D_NONE};
    return !world->options.record || array_push(&world->record.unsorted_events, event);
}

bool report_body_event(World *world, phys2d_event_type type, int32_t body) {
    return report_event(world, type, key_of(source_of(world, body), PHYS2D_NONE));
}

bool report_break(World *world, const Joint *joint, double impulse) {
    if (!world->options.record) return true;
    const Motion *b = &world->motion[joint->b];
    Vec anchor = vec_add(b->position, vec_rotate(joint->anchor_b, phys2d_direction(b->angle)));
    phys2d_event event = {PHYS2D_JOINT_BREAK,
                          source_of(world, joint->a),
                          source_of(world, joint->b),
                          joint->source,
                          anchor,
                          impulse};
    return array_push(&world->record.unsorted_events, event);
}

static bool sort_events(World *world) {
    Record *record = &world->record;
    KeyedArray *order = &world->keys;
    size_t count = record->unsorted_events.count;
    if (!array_resize(order, count) || !array_resize(&record->events, count)) return false;
    for (size_t i = 0; i < count; i++) {
        const phys2d_event *event = &record->unsorted_events.items[i];
        order->items[i] = (Keyed){key_of(event->a + 1, event->b + 1), (int32_t)i};
    }
    if (!sort_keyed(order, &world->spare_keys)) return false;
    for (size_t i = 0; i < count; i++) {
        record->events.items[i] = record->unsorted_events.items[order->items[i].value];
    }
    return true;
}

bool finish_report(World *world) {
    return !world->options.record ||
           (sum_up_touches(world) && watch_triggers(world) && sort_events(world));
}

void free_record(Record *record) {
    array_free(&record->totals);
    array_free(&record->bounced);
    array_free(&record->touches);
    array_free(&record->waypoints);
    array_free(&record->paths);
    array_free(&record->path_of);
    array_free(&record->contacts);
    array_free(&record->events);
    array_free(&record->unsorted_events);
    array_free(&record->touching);
    array_free(&record->inside);
    array_free(&record->found);
    index_free(&record->visitors);
}

const phys2d_contact *phys2d_contacts(const phys2d_world *world, size_t *count) {
    *count = world->record.contacts.count;
    return world->record.contacts.items;
}

const phys2d_event *phys2d_events(const phys2d_world *world, size_t *count) {
    *count = world->record.events.count;
    return world->record.events.items;
}
