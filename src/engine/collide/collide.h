/* From where bodies are to the contacts between them. */
#ifndef ENGINE_COLLIDE_COLLIDE_H
#define ENGINE_COLLIDE_COLLIDE_H

#include "engine/world.h"

/* placement.c. The stage's bodies and the kinematic ones, at `time` in the frame, with bounds that
 * hold them for `lookahead` more. */
void place_stage(World *world, const Stage *stage, double time, double lookahead);
void place_still_body(World *world, int32_t body);
bool place_statics(World *world);

/* pairs.c */
bool cover_body(const World *world, PairList *list, int32_t body);
bool update_pairs(World *world, PairList *list, double lookahead);
bool may_collide(const World *world, const Piece *a, const Piece *b);

/* contacts.c. Fills the world's contacts, and `kept`. */
bool find_contacts(World *world, Stage *stage, double lookahead);
/* Where a point of a contact lay on one of its pieces, when the stage began. */
Vec contact_point(const World *world, const Contact *contact, int point, int32_t piece);

/* seams.c */
bool drop_buried_contacts(World *world, Stage *stage);

/* guard.c */
bool guard_stage(World *world, const Stage *stage);

static inline Vec placed_center(const Placement *placement) {
    return (Vec){(double)placement->x + placement->x_rest,
                 (double)placement->y + placement->y_rest};
}

#endif
