/* The keys of joints, and of the actions that drive bodies and joints. */
#include "scenario/format/table.h"
#include "scenario/words.h"

#define TARGET MotorDraft
static const Key motor_keys[] = {
    {"speed", VALUE_NUMBER, AT(speed), "Of b against a, rad/s; m/s if prismatic.",
     .bounds = &velocity_bounds},
    {"max_torque", VALUE_NUMBER, AT(max_torque), "On a revolute or wheel joint, N m.",
     .bounds = &amount_bounds, .no_default = true, .rival = "max_force"},
    {"max_force", VALUE_NUMBER, AT(max_force), "On a prismatic joint, N.", .bounds = &amount_bounds,
     .no_default = true, .rival = "max_torque"},
};
const ObjectFormat motor_format = {"a motor", KEYS(motor_keys)};
#undef TARGET

#define TARGET Spring
static const Key spring_keys[] = {
    {"hertz", VALUE_NUMBER, AT(hertz), "Natural frequency; 0 is no spring.",
     .bounds = &amount_bounds, REQUIRED},
    {"damping_ratio", VALUE_NUMBER, AT(damping_ratio), "1 is critical damping.",
     .bounds = &amount_bounds},
};
static const ObjectFormat spring_format = {"a spring", KEYS(spring_keys)};
#undef TARGET

#define TARGET JointDraft
static void initialise_joint(void *target, int variant) {
    *(JointDraft *)target = (JointDraft){.joint = phys2d_default_joint((phys2d_joint_type)variant)};
}
#define ANCHORED (~BIT(GEAR))
#define SPRUNG (~(BIT(MOTOR) | BIT(PULLEY) | BIT(GEAR)))
static const Key joint_keys[] = {
    {"type", VALUE_WORD, AT(joint.type), "The kind of joint.", REQUIRED, .words = joint_type_words},
    {"id", VALUE_TEXT, AT(id), .help = "A unique name; by default joint<index>."},
    {"a", VALUE_TEXT, AT(a), "The first body's id; by default the world.", .only = ANCHORED,
     .required = BIT(PULLEY)},
    {"b", VALUE_TEXT, AT(b), "The second body's id.", FOR(ANCHORED)},
    {"anchor", VALUE_VECTOR, AT(anchor), "Where they are joined; by default b's origin.",
     .bounds = &coordinate_bounds, GIVEN(has_anchor),
     .only = ANCHORED & ~(BIT(DISTANCE) | BIT(PULLEY))},
    {"anchor_a", VALUE_VECTOR, AT(joint.anchor_a), "The anchor on a.", .bounds = &coordinate_bounds,
     GIVEN(has_anchor_a), .only = ANCHORED},
    {"anchor_b", VALUE_VECTOR, AT(joint.anchor_b), "The anchor on b.", .bounds = &coordinate_bounds,
     GIVEN(has_anchor_b), .only = ANCHORED},
    {"axis", VALUE_VECTOR, AT(joint.axis), "The direction of travel.", .bounds = &coordinate_bounds,
     .only = BIT(PRISMATIC) | BIT(WHEEL), .required = BIT(PRISMATIC), .no_default = true},
    {"local", VALUE_BOOLEAN, AT(joint.local),
     "Anchors are in their bodies' frames, the axis in a's.", .only = ANCHORED},
    {"reference_angle", VALUE_NUMBER, AT(joint.reference_angle),
     "b's angle less a's that counts as zero; by default as placed.", .bounds = &coordinate_bounds,
     GIVEN(joint.has_reference_angle), .only = BIT(REVOLUTE) | BIT(PRISMATIC) | BIT(WELD)},
    {"length", VALUE_NUMBER, AT(joint.length), "Rest length, m; by default as placed.",
     .bounds = &distance_bounds, GIVEN(joint.has_length), .only = BIT(DISTANCE) | BIT(PULLEY)},
    {"limit", VALUE_RANGE, AT(limit), "On the angle, travel or length.",
     .bounds = &coordinate_bounds, GIVEN(joint.has_limit), .only = SPRUNG & ~BIT(WELD)},
    {"motor", VALUE_ITEM, AT(motor), "Drives the joint.", .format = &motor_format,
     .only = BIT(REVOLUTE) | BIT(PRISMATIC) | BIT(WHEEL)},
    {"spring", VALUE_OBJECT, AT(spring), "Pulls the joint to its rest position.",
     .format = &spring_format, .only = SPRUNG},
    {"offset", VALUE_VECTOR, AT(offset),
     "Where b's origin should be, in a's frame; by default as placed.",
     .bounds = &coordinate_bounds, GIVEN(has_offset), .only = BIT(MOTOR)},
    {"angle", VALUE_NUMBER, AT(joint.reference_angle),
     "What b's angle less a's should be; by default as placed.", .bounds = &coordinate_bounds,
     GIVEN(joint.has_reference_angle), .only = BIT(MOTOR)},
    {"max_force", VALUE_NUMBER, AT(joint.max_force), "The most that it pulls with, N.",
     .bounds = &amount_bounds, .only = BIT(MOTOR)},
    {"max_torque", VALUE_NUMBER, AT(joint.max_torque), "The most that it turns with, N m.",
     .bounds = &amount_bounds, .only = BIT(MOTOR)},
    {"hold", VALUE_BOOLEAN, AT(joint.hold), "If false, it only resists motion.",
     .only = BIT(MOTOR)},
    {"ground_a", VALUE_VECTOR, AT(joint.ground_a), "Where a's rope hangs from, in the world.",
     .bounds = &coordinate_bounds, FOR(BIT(PULLEY))},
    {"ground_b", VALUE_VECTOR, AT(joint.ground_b), "Where b's rope hangs from, in the world.",
     .bounds = &coordinate_bounds, FOR(BIT(PULLEY))},
    {"joint_a", VALUE_TEXT, AT(joint_a), "A revolute or prismatic joint's id.", FOR(BIT(GEAR))},
    {"joint_b", VALUE_TEXT, AT(joint_b), "Another's.", FOR(BIT(GEAR))},
    {"ratio", VALUE_NUMBER, AT(joint.ratio), "Travel a + ratio x travel b is what it holds.",
     .bounds = &any_bounds, .only = BIT(PULLEY) | BIT(GEAR)},
    {"collide", VALUE_BOOLEAN, AT(joint.collide),
     .help = "The two bodies collide with each other."},
    {"break_force", VALUE_NUMBER, AT(joint.break_force), "The load that breaks it, N.",
     .bounds = &positive_bounds, .no_default = true},
    {"break_torque", VALUE_NUMBER, AT(joint.break_torque), "The torque that breaks it, N m.",
     .bounds = &positive_bounds, .no_default = true},
};
const ObjectFormat joint_format = {"a joint", KEYS(joint_keys), true, initialise_joint};
#undef TARGET

#define TARGET Explosion
static const Key explosion_keys[] = {
    {"position", VALUE_VECTOR, AT(position), "Its centre.", .bounds = &coordinate_bounds, REQUIRED},
    {"radius", VALUE_NUMBER, AT(radius), "Where it has faded to nothing, m.",
     .bounds = &size_bounds, REQUIRED},
    {"impulse", VALUE_NUMBER, AT(impulse), "On a body at the centre, N s.", .bounds = &any_bounds,
     REQUIRED},
};
static const ObjectFormat explosion_format = {"an explosion", KEYS(explosion_keys)};
#undef TARGET

#define TARGET ActionDraft
static void initialise_action(void *target, int variant) {
    (void)variant;
    *(ActionDraft *)target = (ActionDraft){.once = true};
}
/* The keys that say when come first, since a live action takes only the rest. */
enum { TIMING_KEYS = 5 };
static const Key action_keys[] = {
    {"frame", VALUE_FRAME, AT(frame), "It acts after this frame is written.", REQUIRED,
     .rival = "on"},
    {"on", VALUE_ITEM, AT(on), "It acts after the frame in which this happens.",
     .format = &cue_format, .rival = "frame"},
    {"delay", VALUE_FRAME, AT(delay), .help = "Frames to wait after the event."},
    {"once", VALUE_BOOLEAN, AT(once), .help = "Act on the first such event only."},
    {"every", VALUE_INTEGER, AT(every), "Repeat it each so many frames.",
     .bounds = &counting_bounds, .no_default = true},
    [TIMING_KEYS] = {"body", VALUE_TEXT, AT(body),
                     .help = "An id or a glob; or $a or $b, the event's."},
    {"joint", VALUE_TEXT, AT(joint), .help = "An id or a glob."},
    {"impulse", VALUE_VECTOR, AT(impulse), "In N s.", .bounds = &any_bounds, .no_default = true},
    {"force", VALUE_VECTOR, AT(force), "In N.", .bounds = &any_bounds, .no_default = true},
    {"torque", VALUE_NUMBER, AT(torque), "In N m.", .bounds = &any_bounds, .no_default = true},
    {"point", VALUE_VECTOR, AT(point), "Where an impulse or force acts, in the world.",
     .bounds = &coordinate_bounds, GIVEN(has_point)},
    {"until", VALUE_FRAME, AT(until), "The frame at which a force, a torque or repeats end.",
     GIVEN(has_until)},
    {"for", VALUE_FRAME, AT(length), "As until, but counted from when it first acts.",
     .no_default = true},
    {"vx", VALUE_NUMBER, AT(vx), "Sets one part of the velocity.", .bounds = &velocity_bounds,
     .no_default = true},
    {"vy", VALUE_NUMBER, AT(vy), "Sets one part of the velocity.", .bounds = &velocity_bounds,
     .no_default = true},
    {"velocity", VALUE_VECTOR, AT(velocity), "Sets the velocity.", .bounds = &velocity_bounds,
     .no_default = true},
    {"angular_velocity", VALUE_NUMBER, AT(angular_velocity), "Sets the spin.",
     .bounds = &velocity_bounds, .no_default = true},
    {"position", VALUE_VECTOR, AT(position), "Moves the origin.", .bounds = &coordinate_bounds,
     .no_default = true},
    {"angle", VALUE_NUMBER, AT(angle), "Sets the angle.", .bounds = &coordinate_bounds,
     .no_default = true},
    {"remove", VALUE_BOOLEAN, AT(remove), .help = "Removes the body or the joint."},
    {"motor", VALUE_ITEM, AT(motor), "Changes the joint's motor.", .format = &motor_format},
    {"explosion", VALUE_OBJECT, AT(explosion), "Pushes bodies away from a point.",
     .format = &explosion_format},
    {"gravity", VALUE_VECTOR, AT(gravity), "Sets gravity.", .bounds = &velocity_bounds,
     .no_default = true},
};
const ObjectFormat action_format = {"an action", KEYS(action_keys), false, initialise_action};
const ObjectFormat live_action_format = {"a live action", action_keys + TIMING_KEYS,
                                         COUNT_OF(action_keys) - TIMING_KEYS, false,
                                         initialise_action};
#undef TARGET
