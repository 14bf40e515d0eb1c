/* A scene as bytes, to carry it between little-endian targets whose pointers differ in size. */
#ifndef TOOLS_FROZEN_SCENE_H
#define TOOLS_FROZEN_SCENE_H

#include "engine/phys2d.h"

#include <stdio.h>

bool frozen_scene_write(FILE *file, const phys2d_scene *scene, int32_t frames);
/* The scene's arrays are never freed. */
bool frozen_scene_read(FILE *file, phys2d_scene *scene, int32_t *frames);

#endif
