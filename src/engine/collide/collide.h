/* From where bodies are to the contacts between them. */
#ifndef ENGINE_COLLIDE_COLLIDE_H
#define ENGINE_COLLIDE_COLLIDE_H

#include "engine/collide/pairing.h"

/* placement.c. Moving pieces, at `time` in the frame, with bounds that hold them for `lookahead`.
 */
void place_pieces(World *world, const int32_t *pieces, size_t count, double time, double lookahead);
void place_sleepers(World *world, const IndexArray *pieces);
bool place_statics(World *world);
bool list_pieces(const Model *model, int32_t body, IndexArray *pieces);

/* pairs.c */
bool update_pairs(World *world, Stage *stage, double lookahead);
/* Appends at least the moving pieces whose bounds overlap the box. */
bool search_near(const PairList *list, const Bounds *box, IndexArray *hits);

/* contacts.c. Fills the world's contacts, and links. */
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
