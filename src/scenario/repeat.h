/* Lays out the copies of a repeated body. */
#ifndef SCENARIO_REPEAT_H
#define SCENARIO_REPEAT_H

#include "scenario/format/format.h"

/* Whether the layout has a place for every copy; a pyramid's base may be too short. */
bool repeat_fits(const Repeat *repeat);

/* Fills copies[0] to copies[count - 1]. They share the original's shapes unless size is spread,
 * when theirs come from `arena`. False when memory runs out. */
bool repeat_expand(const Repeat *repeat, uint32_t scenario_seed, const phys2d_body *original,
                   Arena *arena, phys2d_body *copies);

#endif
