/* A rod, rope or spring: nothing is locked, and the travel is the stretch. */
#ifndef ENGINE_KERNELS_JOINTS_DISTANCE_H
#define ENGINE_KERNELS_JOINTS_DISTANCE_H

#include "engine/kernels/joints/geometry.h"

KERNEL JointGeometry distance_geometry(const JointPose *pose) {
    Wide length = root(dot(pose->gap, pose->gap));
    Jacobian row = gap_toward(pose, unit_of(pose->gap, length)).row;
    return (JointGeometry){.travel = {row, length - pose->length}, .motor = row};
}

#endif
