/* No snags on seams. Where pieces meet, as floor tiles and the parts of a concave outline do, each
 * has corners and faces that the other covers; a contact there would trip a body sliding over them.
 *
 * A point is buried if a neighbouring piece touches it and rises above it along the normal: the
 * neighbour then has the true contact. The cost is one search for each contact on a static piece or
 * on a body of several pieces. */
#include "engine/collide/collide.h"

/* As shares of the contact's size. */
#define TOUCHES 2e-3
#define RISES 1e-4
#define ONWARD 0.05
#define TOO_DEEP 0.1F /* a body sunk this far needs every contact to get it out */
/* The share of a piece's reach that single precision may be out by. */
#define ROUNDING 4e-7

typedef struct {
    const Contact *contact;
    int32_t piece, visitor;
    Vec outward;
} Side;

/* How far single precision may have misplaced the piece. */
static double noise_of(const Model *model, int32_t index) {
    const Piece *piece = &model->solids.items[index];
    return ROUNDING *
           (piece->radius + (is_static(model, piece->body) ? piece->extent : piece->reach));
}

/* Whether the piece comes within `distance` of a point; if so, `posed` is the piece as seen from
 * it. */
static bool comes_near(const World *world, int32_t index, Vec point, double distance,
                       Rounded *posed) {
    const Piece *piece = &world->model->solids.items[index];
    const Placement *placement = &world->placements[index];
    Vec rotation = {placement->cosine, placement->sine};
    Vec center = vec_sub(placed_center(placement), point), local = vec_unrotate(center, rotation);
    double slack = piece->radius + distance;
    if (fabs(local.x) > piece->half_x + slack || fabs(local.y) > piece->half_y + slack)
        return false;
    *posed = posed_piece(world->model, piece, vec_sub(center, vec_rotate(piece->center, rotation)),
                         rotation);
    Rounded origin = rounded_point((Vec){0, 0});
    return rounded_separation(posed, &origin).distance < distance;
}

static bool buries(const World *world, const Side *side, int32_t neighbour, Vec point) {
    const Model *model = world->model;
    double size = side->contact->size,
           noise = noise_of(model, side->piece) + noise_of(model, neighbour);
    Rounded posed;
    return comes_near(world, neighbour, point, TOUCHES * size + noise, &posed) &&
           rounded_support(&posed, side->outward) > RISES * size + noise &&
           pieces_collide(model, &model->solids.items[neighbour],
                          &model->solids.items[side->visitor]);
}

static bool find_neighbours(World *world, int32_t body, Bounds box) {
    IndexArray *hits = &world->hits;
    hits->count = 0;
    if (is_static(world->model, body)) return index_query(&world->statics, box, hits);
    Span solids = world->model->bodies.items[body].solids;
    for (int32_t i = solids.first; i < solids.first + solids.count; i++) {
        if (bounds_overlap(&world->bounds[i], &box) && !array_push(hits, i)) return false;
    }
    return true;
}

static bool check_point(World *world, const Side *side, Vec point, bool *covered) {
    int32_t body = world->model->body_of_solid.items[side->piece];
    if (!find_neighbours(world, body, bounds_around(point, 2 * TOUCHES * side->contact->size)))
        return false;
    *covered = false;
    for (size_t i = 0; !*covered && i < world->hits.count; i++) {
        int32_t other = world->hits.items[i];
        *covered = other != side->piece && buries(world, side, other, point);
    }
    return true;
}

/* In the corner of a room each wall covers the other's face, but the face goes on in the open on
 * the visitor's side, and must still hold. */
static bool check_onward(World *world, const Side *side, Vec point, bool *covered) {
    Vec tangent = vec_right(side->outward);
    Vec to_visitor = vec_sub(placed_center(&world->placements[side->visitor]), point);
    double step = ONWARD * side->contact->size;
    point = vec_add_scaled(point, tangent, vec_dot(to_visitor, tangent) < 0 ? -step : step);
    Rounded posed;
    double flat =
        RISES * step + noise_of(world->model, side->piece) + noise_of(world->model, side->visitor);
    return !comes_near(world, side->piece, point, flat, &posed) ||
           check_point(world, side, point, covered);
}

/* Sets `buried` if every point of this side is. */
static bool check_side(World *world, Side side, bool *buried) {
    const Model *model = world->model;
    int32_t body = model->body_of_solid.items[side.piece];
    int32_t family = is_static(model, body) ? (int32_t)world->statics.entries.count
                                            : model->bodies.items[body].solids.count;
    if (family < 2 || *buried) return true;
    for (int point = 0; point < point_count(side.contact); point++) {
        Vec place = contact_point(world, side.contact, point, side.piece);
        if (!check_point(world, &side, place, buried) ||
            (*buried && !check_onward(world, &side, place, buried)))
            return false;
        if (!*buried) return true;
    }
    return true;
}

static bool may_have_seams(const Model *model, const Link *link) {
    return !is_dynamic(model, higher_of(link->a, link->b)) ||
           (model->has_compounds && (model->bodies.items[link->a].solids.count > 1 ||
                                     model->bodies.items[link->b].solids.count > 1));
}

static bool check_contact(World *world, Stage *stage, const Contact *contact, bool *buried) {
    if (lesser_float(contact->gap[0], contact->gap[1]) < -TOO_DEEP * contact->size) return true;
    Pair *pair = &stage->near.pairs.items[contact->pair];
    int32_t a = pair_a(pair->key), b = pair_b(pair->key);
    Vec normal = {contact->normal_x, contact->normal_y};
    bool done = check_side(world, (Side){contact, a, b, normal}, buried) &&
                check_side(world, (Side){contact, b, a, vec_scale(normal, -1)}, buried);
    if (*buried) pair->forces = (ContactForces){0};
    return done;
}

bool drop_buried_contacts(World *world, Stage *stage) {
    const Model *model = world->model;
    bool kinematic_seams = model->moving_solid_count - model->dynamic_solid_count > 1;
    if (world->statics.entries.count < 2 && !kinematic_seams && !model->has_compounds) return true;
    Link *links = world->links.items;
    size_t dropped = 0, count = world->links.count;
    for (size_t i = 0; i < count; i++) {
        if (dropped > 0) links[i - dropped] = links[i];
        if (!may_have_seams(model, &links[i])) continue;
        bool buried = false;
        if (!check_contact(world, stage, &world->contacts.items[links[i].item], &buried))
            return false;
        dropped += buried;
    }
    world->links.count -= dropped;
    return true;
}
