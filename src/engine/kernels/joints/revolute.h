/* A hinge: the anchors stay together, and the bodies turn about them. */
#ifndef ENGINE_KERNELS_JOINTS_REVOLUTE_H
#define ENGINE_KERNELS_JOINTS_REVOLUTE_H

#include "engine/kernels/joints/geometry.h"

KERNEL JointGeometry revolute_geometry(const JointPose *pose) {
    Coordinate across = {{{splat(1), ZERO}, -pose->arm_a.y, -pose->arm_b.y}, pose->gap.x};
    Coordinate up = {{{ZERO, splat(1)}, pose->arm_a.x, pose->arm_b.x}, pose->gap.y};
    return (JointGeometry){{across, up}, relative_angle(pose), relative_angle(pose).row};
}

#endif
