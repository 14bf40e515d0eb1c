/* The schoolbook case: a body on one slope stays if friction is at least the angle's tangent. */
#include "explain/reasons.h"

#include "base/number.h"

#define BRIEF(value) number_brief(value, 3).text

/* Normals closer than this, in radians, are one slope's; a slope gentler than it is level. */
static const double SAME_DIRECTION = 0.005;

typedef struct {
    const Touch *touch;
    double gravity; /* the size of the body's own */
    double sine, cosine;
    bool sliding;
    bool dragged_down; /* friction acts downhill, as on a body that moves uphill */
} Slope;

/* False unless gravity presses the body on one inclined surface, and no other touch bears load. */
static bool find_slope(const Explanation *explanation, Slope *slope) {
    double scale = explanation->scenario->scene.bodies[explanation->body].gravity_scale;
    Vec gravity = vec_scale(explanation->gravity, scale);
    double friction_impulse = 0;
    *slope = (Slope){.gravity = vec_length(gravity)};
    for (size_t i = 0; i < explanation->touches.count; i++) {
        const Touch *touch = &explanation->touches.items[i];
        if (touch->normal_impulse == 0) continue;
        if (!slope->touch) slope->touch = touch;
        if (touch->bounced || touch->friction != slope->touch->friction ||
            vec_distance(touch->normal, slope->touch->normal) > SAME_DIRECTION)
            return false;
        slope->sliding |= touch->sliding;
        friction_impulse += touch->friction_impulse;
    }
    if (!slope->touch) return false;
    double along = vec_dot(vec_unit(gravity), vec_right(slope->touch->normal));
    slope->sine = fabs(along);
    slope->cosine = -vec_dot(vec_unit(gravity), slope->touch->normal);
    slope->dragged_down = friction_impulse * along > 0;
    return slope->sine > SAME_DIRECTION && slope->cosine > SAME_DIRECTION;
}

/* Whether the slope is fixed, and nothing but it and gravity acts: the textbook's figure holds. */
static bool is_plain(const Explanation *explanation, const Slope *slope) {
    const phys2d_ledger *ledger = &explanation->ledger;
    double others = vec_length(ledger->force.linear) + vec_length(ledger->actions.linear) +
                    vec_length(ledger->damping.linear) + vec_length(ledger->speed_cap.linear);
    return others == 0 && explanation->joints.count == 0 &&
           explanation->scenario->scene.bodies[slope->touch->other].type != PHYS2D_DYNAMIC;
}

static void say_sliding(Text *text, const Slope *slope) {
    double drag = slope->touch->friction * slope->cosine;
    if (slope->dragged_down)
        text_printf(text, " It is sliding uphill, and loses g (sin + friction cos) = %s m/s^2.",
                    BRIEF(slope->gravity * (slope->sine + drag)));
    else if (drag < slope->sine)
        text_printf(text, " It slides, and gains g (sin - friction cos) = %s m/s^2.",
                    BRIEF(slope->gravity * (slope->sine - drag)));
    else
        text_printf(text,
                    " It slides because it was already moving, and loses g (friction cos - "
                    "sin) = %s m/s^2.",
                    BRIEF(slope->gravity * (drag - slope->sine)));
}

void say_slope(Text *text, const Explanation *explanation) {
    Slope slope;
    if (!explanation->stepped || !find_slope(explanation, &slope)) return;
    const Scenario *scenario = explanation->scenario;
    const phys2d_shape *shape =
        &scenario->scene.bodies[explanation->body].shapes[slope.touch->own_shape];
    double tangent = slope.sine / slope.cosine;
    double friction = slope.touch->friction;
    text_printf(text, "It lies on %s, which slopes at %s degrees. ",
                scenario->body_ids[slope.touch->other],
                BRIEF(atan2(slope.sine, slope.cosine) * 180 / PI));
    if (!slope.sliding && shape->type == PHYS2D_CIRCLE && explanation->mass.inertia > 0) {
        text_printf(text, "Friction %s is enough to grip it, so it can only roll.",
                    BRIEF(friction));
        return;
    }
    bool holds = friction >= tangent;
    text_printf(text,
                "Friction %s is %s the tangent of that angle, %s, so friction %s hold it "
                "against gravity.",
                BRIEF(friction), holds ? "at least" : "below", BRIEF(tangent),
                holds ? "can" : "cannot");
    if (slope.sliding && is_plain(explanation, &slope)) say_sliding(text, &slope);
}
