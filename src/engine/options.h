#ifndef ENGINE_OPTIONS_H
#define ENGINE_OPTIONS_H

#include "engine/kernels/kernels.h"

/* NULL if this build or this processor lacks the instruction set. */
const Kernels *kernels_for(phys2d_simd simd);

#endif
