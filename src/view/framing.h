/* Chooses the part of the world to show. */
#ifndef VIEW_FRAMING_H
#define VIEW_FRAMING_H

#include "view/footage.h"

/* The region asked for, or else one that holds the action and the scenery near it. Neither a vast
 * floor nor a body that falls for ever may shrink the rest to a dot. It always has an area. */
BoundingBox choose_region(const Footage *footage);

#endif
