/* The list of actions. One item may ask for several things, and gives one engine action for each.
 */
#include "scenario/builder.h"
#include "scenario/format/values.h"

#include <string.h>

typedef enum { ON_BODY, ON_JOINT, ON_WORLD } Subject;

typedef struct {
    const char *key;
    phys2d_action_type type;
    Subject subject;
} Effect;

/* In the order in which one item's effects act. */
static const Effect effects[] = {
    {"position", PHYS2D_SET_POSITION, ON_BODY},
    {"angle", PHYS2D_SET_ANGLE, ON_BODY},
    {"velocity", PHYS2D_SET_VELOCITY, ON_BODY},
    {"angular_velocity", PHYS2D_SET_ANGULAR_VELOCITY, ON_BODY},
    {"impulse", PHYS2D_APPLY_IMPULSE, ON_BODY},
    {"force", PHYS2D_APPLY_FORCE, ON_BODY},
    {"torque", PHYS2D_APPLY_TORQUE, ON_BODY},
    {"motor", PHYS2D_SET_MOTOR, ON_JOINT},
    {"remove", PHYS2D_REMOVE_BODY, ON_BODY},
    {"remove", PHYS2D_REMOVE_JOINT, ON_JOINT},
    {"explosion", PHYS2D_EXPLODE, ON_WORLD},
    {"gravity", PHYS2D_SET_GRAVITY, ON_WORLD},
};

static Subject subject_of(const ActionDraft *draft) {
    return draft->body ? ON_BODY : draft->joint ? ON_JOINT : ON_WORLD;
}

/* The frame at which a held force ends. The default is one step of the file's own dt. */
static int32_t end_of_hold(Builder *builder, const cJSON *node, const ActionDraft *draft) {
    Reader *reader = &builder->reader;
    int32_t until = draft->has_until ? draft->until : draft->frame + rescale_frame(reader, 1);
    if (until > draft->frame) return until;
    if (draft->has_until && (reader->time_scale >= 1 || until < draft->frame))
        complain(reader, json_member(node, "until"), "must be later than \"frame\"");
    return draft->frame + 1;
}

static void fill_values(Builder *builder, const cJSON *node, const ActionDraft *draft,
                        const char *key_name, phys2d_action *action) {
    const Key *key = find_key(&action_format, key_name);
    const char *value = (const char *)draft + key->offset;
    if (key->kind == VALUE_VECTOR) memcpy(&action->vector, value, sizeof action->vector);
    if (key->kind == VALUE_NUMBER) memcpy(&action->scalar, value, sizeof action->scalar);

    phys2d_action_type type = action->type;
    if (type == PHYS2D_APPLY_IMPULSE || type == PHYS2D_APPLY_FORCE) {
        action->has_point = draft->has_point;
        action->point = draft->point;
    }
    if (type == PHYS2D_APPLY_FORCE || type == PHYS2D_APPLY_TORQUE)
        action->until = end_of_hold(builder, node, draft);
    if (type == PHYS2D_EXPLODE) {
        action->point = draft->explosion.position;
        action->radius = draft->explosion.radius;
        action->scalar = draft->explosion.impulse;
    }
    if (type == PHYS2D_SET_MOTOR && action->joint != PHYS2D_NONE) {
        const phys2d_joint *joint = &builder->scenario->scene.joints[action->joint];
        action->motor = joint->motor;
        if (joint->type == PHYS2D_DISTANCE || joint->type == PHYS2D_WELD)
            complain(&builder->reader, draft->motor, "a distance or weld joint has no motor");
        else
            read_motor(builder, draft->motor, joint->type, &action->motor);
    }
}

/* Whether the item's keys make sense together. */
static bool check_item(Reader *reader, const cJSON *node, const ActionDraft *draft) {
    static const char *const advice[] = {"needs \"body\"", "needs \"joint\"",
                                         "acts on the whole scene; give it an action of its own"};
    if (draft->body && draft->joint)
        return complain(reader, node, "give \"body\" or \"joint\", not both");
    bool asks = false;
    for (size_t i = 0; i < COUNT_OF(effects); i++) {
        const cJSON *member = json_member(node, effects[i].key);
        if (!member) continue;
        asks = true;
        bool removal = strcmp(effects[i].key, "remove") == 0;
        if (removal && subject_of(draft) == ON_WORLD)
            return complain(reader, member, "needs \"body\" or \"joint\"");
        if (!removal && effects[i].subject != subject_of(draft))
            return complain(reader, member, "%s", advice[effects[i].subject]);
    }
    bool held = json_member(node, "force") || json_member(node, "torque");
    if (!asks)
        return complain(reader, node,
                        "does nothing; give impulse, force, torque, velocity, angular_velocity, "
                        "position, angle, remove, motor, explosion or gravity");
    if (draft->has_until && !held)
        return complain(reader, json_member(node, "until"), "applies only to a force or a torque");
    if (draft->has_point && !held && !json_member(node, "impulse"))
        return complain(reader, json_member(node, "point"),
                        "applies only to an impulse or a force");
    return true;
}

static void read_item(Builder *builder, const cJSON *node, size_t index) {
    struct ScenarioStorage *storage = builder->storage;
    ActionDraft draft;
    bool well_formed = read_object(&builder->reader, node, &action_format, &draft);
    int32_t body = resolve_body(builder, draft.body, json_member(node, "body"));
    int32_t joint = resolve_name(builder, &storage->joint_ids, "joint", draft.joint,
                                 json_member(node, "joint"));
    if (!well_formed || !check_item(&builder->reader, node, &draft)) return;

    for (const Effect *effect = effects; effect < effects + COUNT_OF(effects); effect++) {
        if (effect->subject != subject_of(&draft) || !json_member(node, effect->key)) continue;
        if (strcmp(effect->key, "remove") == 0 && !draft.remove) continue;
        phys2d_action action = phys2d_default_action(effect->type);
        action.frame = draft.frame;
        action.body = body;
        action.joint = joint;
        fill_values(builder, node, &draft, effect->key, &action);
        if (!array_push(&storage->actions, action) || !array_push(&storage->action_items, index))
            builder->reader.out_of_memory = true;
    }
}

void build_actions(Builder *builder) {
    if (!builder->root.actions) return;
    size_t index = 0;
    for (const cJSON *node = builder->root.actions->child; node && !builder->reader.out_of_memory;
         node = node->next)
        read_item(builder, node, index++);
    builder->scenario->scene.actions = builder->storage->actions.items;
    builder->scenario->scene.action_count = (int32_t)builder->storage->actions.count;
}
