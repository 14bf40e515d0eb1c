/* A slider: b's anchor stays on a's axis, and the bodies turn as one. */
#ifndef ENGINE_KERNELS_JOINTS_PRISMATIC_H
#define ENGINE_KERNELS_JOINTS_PRISMATIC_H

#include "engine/kernels/joints/geometry.h"

KERNEL JointGeometry prismatic_geometry(const JointPose *pose) {
    Coordinate slide = slide_toward(pose, pose->axis);
    return (JointGeometry){
        {slide_toward(pose, left(pose->axis)), relative_angle(pose)}, slide, slide.row};
}

#endif
