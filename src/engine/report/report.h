/* The account of a step: contacts and events. All of it does nothing unless options.record is set,
 * and none of it can change a result. */
#ifndef ENGINE_REPORT_REPORT_H
#define ENGINE_REPORT_REPORT_H

#include "engine/world.h"

/* events.c */
void begin_report(World *world);
bool finish_report(World *world);
bool report_event(World *world, phys2d_event_type type, uint64_t sources);
bool report_body_event(World *world, phys2d_event_type type, int32_t body);
bool report_break(World *world, const Joint *joint, double impulse);
void free_record(Record *record);

/* touches.c */
bool clear_totals(World *world);
/* For the world's lone contacts, which a solver has just finished with. */
bool report_touches(World *world, const Solver *solver);
bool sum_up_touches(World *world);

/* triggers.c. Notes where the stage's bodies are at a time in the frame. */
bool report_waypoints(World *world, const Stage *stage, double time);
bool watch_triggers(World *world);

static inline int32_t source_of(const World *world, int32_t body) {
    return world->model->details.items[body].source;
}

#endif
