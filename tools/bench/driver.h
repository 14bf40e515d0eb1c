/* What stopwatch.c needs of an engine. Each driver is linked with it into a program of its own,
 * which holds one world until it exits. */
#ifndef TOOLS_DRIVER_H
#define TOOLS_DRIVER_H

#include "scenario/scenario.h"

/* Other engines are given what the benchmark's scenes use: circles, capsules, convex polygons and
 * plain hinges between two bodies. */
bool driver_load(const Scenario *scenario, int32_t threads, Failure *failure);
bool driver_step(const phys2d_scene *scene, Failure *failure);
phys2d_vec driver_position(int32_t body);

#endif
