/* An axle on a strut: b's anchor stays on a's axis, and the motor turns b. */
#ifndef ENGINE_KERNELS_JOINTS_WHEEL_H
#define ENGINE_KERNELS_JOINTS_WHEEL_H

#include "engine/kernels/joints/geometry.h"

KERNEL JointGeometry wheel_geometry(const JointPose *pose) {
    return (JointGeometry){.lock = {slide_toward(pose, left(pose->axis))},
                           .travel = slide_toward(pose, pose->axis),
                           .motor = relative_angle(pose).row};
}

#endif
