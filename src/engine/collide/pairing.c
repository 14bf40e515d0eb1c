#include "engine/collide/pairing.h"

static bool joined_apart(const World *world, int32_t a, int32_t b) {
    const KeyedArray *joints = &world->model->joints_by_bodies;
    uint64_t key = unordered_key(a, b);
    for (size_t i = lower_bound(joints, key); i < joints->count && joints->items[i].key == key;
         i++) {
        int32_t joint = joints->items[i].value;
        if (world->joint_status[joint].active && !world->model->joints.items[joint].collide) {
            return true;
        }
    }
    return false;
}

bool may_collide(const World *world, const Piece *a, const Piece *b) {
    const Model *model = world->model;
    return a->body != b->body && is_dynamic(model, lower_of(a->body, b->body)) &&
           pieces_collide(model, a, b) &&
           (model->joints.count == 0 || !joined_apart(world, a->body, b->body));
}

static bool is_special(const phys2d_material *material) {
    return material->rolling_resistance > 0 || material->surface_speed != 0;
}

static PairClass class_of(PieceCore a, PieceCore b) {
    int polygons = (a.vertex_count > 1) + (b.vertex_count > 1);
    if (polygons < 2) return (PairClass)polygons;
    if (a.is_box && b.is_box) return BOX_BOX;
    if (a.vertex_count > FEW_VERTICES)
        return b.vertex_count > FEW_VERTICES ? LARGE_LARGE : LARGE_SMALL;
    return b.vertex_count > FEW_VERTICES ? SMALL_LARGE : SMALL_SMALL;
}

/* The larger piece comes first, since the narrow phase is most exact near the second. */
uint64_t key_for_pieces(const Model *model, int32_t one, int32_t other) {
    int32_t low = lower_of(one, other), high = higher_of(one, other);
    const Piece *first = &model->solids.items[low], *second = &model->solids.items[high];
    bool swap = second->extent > first->extent;
    bool special = model->has_special_surfaces && (is_special(material_of(model, first)) ||
                                                   is_special(material_of(model, second)));
    int32_t a = swap ? high : low, b = swap ? low : high;
    return pair_key(class_of(model->solid_cores.items[a], model->solid_cores.items[b]), a, b,
                    special);
}

Pair new_pair(const Model *model, uint64_t key) {
    const phys2d_material *a = material_of(model, &model->solids.items[pair_a(key)]);
    const phys2d_material *b = material_of(model, &model->solids.items[pair_b(key)]);
    return (Pair){
        .key = key,
        .friction = (float)phys2d_combine_values(model->combine_friction, a->friction, b->friction),
        .restitution = (float)phys2d_combine_values(model->combine_restitution, a->restitution,
                                                    b->restitution)};
}
