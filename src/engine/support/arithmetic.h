/* Transcendental functions from the four operations and square root alone, because libm's differ
 * between machines. phys2d_direction and phys2d_exp are declared in phys2d.h. */
#ifndef ENGINE_SUPPORT_ARITHMETIC_H
#define ENGINE_SUPPORT_ARITHMETIC_H

#include "base/vector.h"

/* The angle of a non-zero vector, in (-pi, pi]. */
double angle_of(Vec direction);

#endif
