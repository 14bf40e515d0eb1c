/* Cuts an outline into convex parts that the narrow phase can take. */
#ifndef ENGINE_GEOMETRY_SPLIT_H
#define ENGINE_GEOMETRY_SPLIT_H

#include "engine/geometry/convex.h"
#include "engine/geometry/outline.h"

typedef ARRAY(Rounded) RoundedArray;

/* Replaces the contents of `parts`. */
bool split_outline(const Outline *outline, RoundedArray *parts, phys2d_error *error);

#endif
