/* A hinge with no motor, whose angle is held at zero by its limits or by a spring. */
#ifndef ENGINE_KERNELS_JOINTS_WELD_H
#define ENGINE_KERNELS_JOINTS_WELD_H

#include "engine/kernels/joints/revolute.h"

KERNEL JointGeometry weld_geometry(const JointPose *pose) {
    JointGeometry geometry = revolute_geometry(pose);
    geometry.motor = (Jacobian){0};
    return geometry;
}

#endif
