/* The narrow phase: from pairs to the speculative contacts that could matter in this stage.
 *
 * For pieces that are still apart, the plane between their present closest points may lie across a
 * path that would miss. So they are carried forward to when they would cross it and asked again,
 * until the answer stands: conservative advancement toward the time of impact. */
#include "engine/kernels/manifolds.h"

#include <stdalign.h>

enum { MAX_ROUNDS = 8, MISSES_PER_CONTACT = 2 };

/* As shares of the pair's size. */
#define TOUCHING 1e-3F
#define WORTH_ASKING_AGAIN 0.01F /* sideways motion before the crossing */

#define STAGE_BEND 0.08F /* the error that turning may make in one stage */

typedef struct {
    Contact found[CHUNK_PAIRS]; /* by slot */
    int32_t slot[CHUNK_PAIRS + MAX_WIDTH], pair[CHUNK_PAIRS + MAX_WIDTH];
    int32_t a[CHUNK_PAIRS + MAX_WIDTH], b[CHUNK_PAIRS + MAX_WIDTH];
    float time[CHUNK_PAIRS + MAX_WIDTH];
    int count;
} Work;

typedef struct {
    WidePiece piece;
    Wide2 velocity, offset;
    Wide spin, size, reach, margin, inverse_mass;
} Mover;

/* A point of a manifold, from the centres of mass, as it would be at the start of the stage. */
typedef struct {
    Wide gap, arm_a, arm_b, height_a, height_b, closing;
    Wide wait; /* until it is crossed, from the time that it was found for */
} Approach;

KERNEL void find_hulls(const Model *model, const int32_t *pieces, WidePiece *wide) {
    int32_t differences = 0;
    wide->hull_edges = model->hull_edges.items;
    wide->vertex_count = 0;
    UNROLLED for (int lane = 0; lane < WIDTH; lane++) {
        const PieceCore *piece = &model->solid_cores.items[pieces[lane]];
        wide->first_edge[lane] = piece->first_edge;
        differences |= wide->first_edge[lane] ^ wide->first_edge[0];
        if (piece->vertex_count > wide->vertex_count) wide->vertex_count = piece->vertex_count;
    }
    wide->one_hull = differences == 0;
}

KERNEL void gather_mover(const Placement *placements, const int32_t *pieces, Mover *mover) {
    Quad motion = GATHER(placements, pieces, velocity_x, velocity_y, spin, radius);
    Quad frame = GATHER(placements, pieces, cosine, sine, offset_x, offset_y),
         scales = GATHER(placements, pieces, size, reach, margin, inverse_mass);
    mover->piece.center = (Wide2){-ZERO, -ZERO};
    mover->piece.rotation = first_two(frame);
    mover->piece.radius = motion.w;
    mover->velocity = first_two(motion);
    mover->offset = last_two(frame);
    mover->spin = motion.z;
    mover->size = scales.x;
    mover->reach = scales.y;
    mover->margin = scales.z;
    mover->inverse_mass = scales.w;
}

/* Returns how far the piece's centre has gone. */
KERNEL Wide2 carry_forward(Mover *mover, Wide time) {
    Wide2 turn = turn_by(mover->spin * time), swing = rotate(mover->offset, turn);
    mover->piece.rotation = add(mover->piece.rotation, rotate(mover->piece.rotation, turn));
    mover->offset = add(mover->offset, swing);
    return add(scale(mover->velocity, time), swing);
}

/* closing = n . (v_a - v_b) + w_a (r_a x n) - w_b (r_b x n). The gap found at `time` is traced back
 * along that speed to the stage's start, and the time of impact is gap / closing. */
KERNEL Approach approach_of(const Manifold *manifold, int point, const Mover *a, const Mover *b,
                            Wide time, Wide size) {
    Wide2 normal = manifold->normal, from_a = sub(a->offset, a->piece.center);
    Wide gap = manifold->gap[point];
    Approach result = {.arm_a = manifold->along[point] + cross(from_a, normal),
                       .arm_b = manifold->along[point] + cross(b->offset, normal),
                       .height_a = manifold->height[point] - gap + dot(from_a, normal),
                       .height_b = manifold->height[point] + dot(b->offset, normal)};
    result.closing = dot(normal, sub(a->velocity, b->velocity)) +
                     (a->spin * result.arm_a - b->spin * result.arm_b);
    result.gap = most(gap + time * result.closing, least(gap, ZERO));
    result.gap = pick(gap < UNBOUNDED, result.gap, gap);
    result.wait = keep(gap > TOUCHING * size,
                       pick(result.closing > 0, gap / result.closing, splat(UNBOUNDED)));
    return result;
}

KERNEL Approach pick_approach(Mask mask, Approach yes, Approach no) {
    return (Approach){pick(mask, yes.gap, no.gap),           pick(mask, yes.arm_a, no.arm_a),
                      pick(mask, yes.arm_b, no.arm_b),       pick(mask, yes.height_a, no.height_a),
                      pick(mask, yes.height_b, no.height_b), pick(mask, yes.closing, no.closing),
                      pick(mask, yes.wait, no.wait)};
}

/* How far a turning piece can stray from the line that `closing` assumes: reach min((w T)^2, 2). */
KERNEL Wide swerve(const Mover *mover, float duration) {
    Wide turn = mover->spin * duration;
    return mover->reach * least(turn * turn, splat(2));
}

KERNEL Wide margin_of(const Mover *a, const Mover *b, float duration) {
    return most(a->margin, b->margin) + (swerve(a, duration) + swerve(b, duration));
}

/* A piece that is nearly a centred circle looks the same however it turns. */
KERNEL Wide apparent_spin(const Mover *mover, Wide inverse_size) {
    return magnitude(mover->spin) * least(2 * mover->reach * inverse_size, splat(1));
}

/* T max(v / (STAGE_TRAVEL size), w / STAGE_TURN, sqrt(w u / (STAGE_BEND size))), for the relative
 * speed v at the point, the greater apparent spin w, and u = v + |w| reach. */
KERNEL Wide courant_of(Wide2 normal, Approach point, const Mover *a, const Mover *b,
                       Wide inverse_size, float duration) {
    Wide sliding = cross(sub(b->velocity, a->velocity), normal) +
                   (a->spin * (point.height_a - a->piece.radius) -
                    b->spin * (point.height_b + b->piece.radius));
    Wide speed = root(sliding * sliding + point.closing * point.closing);
    Wide spin = most(apparent_spin(a, inverse_size), apparent_spin(b, inverse_size));
    /* The plane of a contact does not turn: it errs by the turn times the travel. */
    Wide sweeping = speed + most(magnitude(a->spin) * a->reach, magnitude(b->spin) * b->reach);
    Wide bending = root(spin * sweeping * inverse_size * (1 / STAGE_BEND));
    return duration *
           most(speed * inverse_size * (1 / STAGE_TRAVEL), most(bending, spin * (1 / STAGE_TURN)));
}

KERNEL Mask remembers(Quad forces) { return ((Mask)forces.x | (Mask)forces.y) != 0; }

/* Pairs that do not matter now forget what they carried. */
KERNEL void forget_forces(const CollideJob *phase, const int32_t *pairs, Mask matters) {
    if (!lanes_of(~matters)) return;
    Quad forces = GATHER(phase->pairs, pairs, forces.normal[0], forces.normal[1], forces.friction,
                         forces.rolling);
    for (unsigned lost = lanes_of(~matters & remembers(forces)); lost; lost &= lost - 1) {
        phase->pairs[pairs[__builtin_ctz(lost)]].forces = (ContactForces){0};
    }
}

KERNEL Manifold manifold_of(const Model *model, const Work *work, int at, Mover *a, Mover *b,
                            Wide size, PairClass shapes) {
    if (shapes == CIRCLE_CIRCLE) return collide_circles(&a->piece, &b->piece);
    find_hulls(model, work->a + at, &a->piece);
    if (shapes == POLYGON_CIRCLE) return collide_polygon_circle(&a->piece, &b->piece);
    find_hulls(model, work->b + at, &b->piece);
    if (shapes == BOX_BOX) return collide_boxes(&a->piece, &b->piece, size);
    int corners = higher_of(a->piece.vertex_count, b->piece.vertex_count);
    if (shapes == SMALL_SMALL && corners == 2)
        return collide_polygons(&a->piece, 2, &b->piece, 2, size);
    if (shapes == SMALL_SMALL && corners == 3)
        return collide_polygons(&a->piece, 3, &b->piece, 3, size);
    if (shapes == SMALL_SMALL)
        return collide_polygons(&a->piece, FEW_VERTICES, &b->piece, FEW_VERTICES, size);
    return collide_polygons(&a->piece, a->piece.vertex_count, &b->piece, b->piece.vertex_count,
                            size);
}

/* Writes one batch of contacts, with no points for those that cannot matter. Returns the
 * time at which to ask each again, or UNBOUNDED. */
KERNEL Wide write_contacts(const CollideJob *phase, Work *work, int at, Manifold manifold,
                           const Mover *a, const Mover *b, Wide time, bool two_points) {
    Wide size = least(a->size, b->size), inverse_size = 1 / size;
    Wide margin = margin_of(a, b, phase->duration);
    Approach first = approach_of(&manifold, 0, a, b, time, size), second = first, chief = first;
    Mask matters = first.gap < margin + most(first.closing, ZERO) * phase->duration, both = {0};
    if (two_points) {
        second = approach_of(&manifold, 1, a, b, time, size);
        Mask also = second.gap < margin + most(second.closing, ZERO) * phase->duration;
        both = matters & also;
        chief = pick_approach(also & (~matters | (second.gap < first.gap)), second, first);
        chief.wait = least(first.wait, second.wait);
        first = pick_approach(both, first, chief);
        matters |= also;
    }
    const int32_t *slots = work->slot + at;
    forget_forces(phase, work->pair + at, matters);
    Wide courant = courant_of(manifold.normal, chief, a, b, inverse_size, phase->duration);
    matters &= courant >= 0; /* false if it is not a number */
    SCATTER(work->found, slots, normal_x, normal_y, gap[0], gap[1],
            (Quad){manifold.normal.x, manifold.normal.y, pick(matters, first.gap, splat(UNBOUNDED)),
                   pick(both, second.gap, splat(UNBOUNDED))});
    SCATTER(work->found, slots, arm[0].a, arm[0].b, arm[1].a, arm[1].b,
            (Quad){first.arm_a, first.arm_b, second.arm_a, second.arm_b});
    SCATTER(work->found, slots, lever_a, lever_b, size, courant,
            (Quad){-chief.height_a, -chief.height_b, size, courant});
    SCATTER(work->found, slots, face, a, b, pair,
            (Quad){(Wide)(manifold.face | ((time > 0) & FIXED_PLANE)), load(work->a + at),
                   load(work->b + at), load(work->pair + at)});

    Wide sideways = magnitude(cross(sub(b->velocity, a->velocity), manifold.normal)) +
                    (magnitude(a->spin) * a->reach + magnitude(b->spin) * b->reach);
    return pick(sideways * chief.wait > WORTH_ASKING_AGAIN * size, time + chief.wait,
                splat(UNBOUNDED));
}

KERNEL void gather_pair(const CollideJob *phase, const Work *work, int at, Mover *a, Mover *b) {
    gather_mover(phase->placements, work->a + at, a);
    gather_mover(phase->placements, work->b + at, b);
    Quad center_a = GATHER(phase->placements, work->a + at, x, y, x_rest, y_rest);
    Quad center_b = GATHER(phase->placements, work->b + at, x, y, x_rest, y_rest);
    a->piece.center = add(sub(first_two(center_a), first_two(center_b)),
                          sub(last_two(center_a), last_two(center_b)));
}

KERNEL Wide collide_batch(const CollideJob *phase, Work *work, int at, bool later,
                          PairClass shapes) {
    Mover a, b;
    gather_pair(phase, work, at, &a, &b);
    Wide time = later ? load(work->time + at) : ZERO;
    if (later) {
        a.piece.center = add(a.piece.center, sub(carry_forward(&a, time), carry_forward(&b, time)));
    }
    Manifold manifold = manifold_of(phase->model, work, at, &a, &b, least(a.size, b.size), shapes);
    return write_contacts(phase, work, at, manifold, &a, &b, time, shapes >= BOX_BOX);
}

KERNEL void move_work(Work *work, int from, int to) {
    work->slot[to] = work->slot[from];
    work->pair[to] = work->pair[from];
    work->a[to] = work->a[from];
    work->b[to] = work->b[from];
    work->time[to] = work->time[from];
}

KERNEL void fetch_ahead(const CollideJob *phase, const Work *work, int at) {
    UNROLLED for (int lane = at; lane < at + WIDTH; lane++) {
        __builtin_prefetch(&phase->placements[work->b[lane]]);
    }
}

/* Empties the list, for its items to be kept one batch at a time, and returns how many it had. */
KERNEL int fill_last_batch(Work *work) {
    int count = work->count;
    for (int lane = count; lane % WIDTH != 0; lane++) move_work(work, count - 1, lane);
    work->count = 0;
    return count;
}

KERNEL void keep_lanes(Work *work, int at, unsigned lanes, int count) {
    for (; lanes; lanes &= lanes - 1) {
        int from = at + __builtin_ctz(lanes);
        if (from < count) move_work(work, from, work->count++);
    }
}

/* Leaves in `work` the pairs that want another round. */
KERNEL void collide_round(const CollideJob *phase, Work *work, bool later, PairClass shapes) {
    int count = fill_last_batch(work);
    for (int at = 0; at < count; at += WIDTH) {
        if (at + 2 * WIDTH < count) fetch_ahead(phase, work, at + WIDTH);
        Wide again = collide_batch(phase, work, at, later, shapes);
        store(work->time + at, again);
        keep_lanes(work, at, lanes_of(again < phase->duration), count);
    }
}

/* False only for polygons that would give no contact, whichever way their normal lay. */
KERNEL Mask may_matter(const CollideJob *phase, const Work *work, int at) {
    Mover a, b;
    gather_pair(phase, work, at, &a, &b);
    find_hulls(phase->model, work->a + at, &a.piece);
    find_hulls(phase->model, work->b + at, &b.piece);
    Wide size = least(a.size, b.size);
    Wide gap =
        higher_of(a.piece.vertex_count, b.piece.vertex_count) <= 3
            ? least_gap(&a.piece, &b.piece, 3, 3, size)
            : least_gap(&a.piece, &b.piece, a.piece.vertex_count, b.piece.vertex_count, size);
    Wide2 velocity = sub(a.velocity, b.velocity);
    Wide speed =
        root(dot(velocity, velocity)) + (magnitude(a.spin) * a.reach + magnitude(b.spin) * b.reach);
    return ~(gap > 1.01F * (margin_of(&a, &b, phase->duration) + speed * phase->duration));
}

/* The separating-axis test alone costs under half as much as a contact. */
KERNEL void cull_by_axes(const CollideJob *phase, Work *work) {
    int count = fill_last_batch(work);
    for (int at = 0; at < count; at += WIDTH) {
        if (at + 2 * WIDTH < count) fetch_ahead(phase, work, at + WIDTH);
        Mask near = may_matter(phase, work, at);
        forget_forces(phase, work->pair + at, near);
        keep_lanes(work, at, lanes_of(near), count);
    }
}

/* A bit for each of up to WIDTH pairs whose bounds overlap. The others forget their forces. */
KERNEL unsigned sift(const CollideJob *phase, Pair *pairs, int count) {
    int32_t at[WIDTH], a[WIDTH], b[WIDTH];
    unsigned tested = (1U << count) - 1;
    UNROLLED for (int lane = 0; lane < WIDTH; lane++) {
        at[lane] = lane < count ? lane : 0;
        a[lane] = pair_a(pairs[at[lane]].key);
        b[lane] = pair_b(pairs[at[lane]].key);
    }
    for (int lane = 0; phase->active && lane < count; lane++) {
        tested ^= (unsigned)!(phase->active[a[lane]] | phase->active[b[lane]]) << lane;
    }
    const Pair *later = phase->pairs_end - pairs > 64 + WIDTH ? pairs + 64 : pairs;
    for (int lane = 0; lane < count; lane += 2) __builtin_prefetch(later + lane);
    Quad one = GATHER(phase->bounds, a, min_x, min_y, max_x, max_y),
         other = GATHER(phase->bounds, b, min_x, min_y, max_x, max_y);
    Mask overlap =
        (one.x <= other.z) & (one.y <= other.w) & (other.x <= one.z) & (other.y <= one.w);
    Quad forces =
        GATHER(pairs, at, forces.normal[0], forces.normal[1], forces.friction, forces.rolling);
    for (unsigned lost = tested & lanes_of(~overlap & remembers(forces)); lost; lost &= lost - 1) {
        pairs[__builtin_ctz(lost)].forces = (ContactForces){0};
    }
    return tested & lanes_of(overlap);
}

KERNEL uint64_t sift_run(const CollideJob *phase, Pair *pairs, int count) {
    uint64_t near = 0;
    int at = 0;
    for (; at + WIDTH <= count; at += WIDTH) near |= (uint64_t)sift(phase, pairs + at, WIDTH) << at;
    return at < count ? near | (uint64_t)sift(phase, pairs + at, count - at) << at : near;
}

KERNEL void number_slots(Work *work) {
    for (int i = 0; i < work->count; i += WIDTH) {
        store(work->slot + i, (Wide)((Mask)load(in_turn) + i));
        store(work->time + i, ZERO);
    }
}

/* Choices are gathered as bits and acted on afterwards: a branch on each would be a guess, and a
 * store that moved with each would hold up the loads behind it. */
KERNEL void cull(const CollideJob *phase, const Chunk *chunk, Work *work) {
    int count = 0;
    for (int32_t first = chunk->first, end = first + chunk->count; first < end; first += 64) {
        uint64_t near = sift_run(phase, phase->pairs + first, end - first < 64 ? end - first : 64);
        for (; near; near &= near - 1, count++) {
            int32_t pair = work->pair[count] = first + __builtin_ctzll(near);
            work->a[count] = pair_a(phase->pairs[pair].key);
            work->b[count] = pair_b(phase->pairs[pair].key);
        }
    }
    work->count = count;
    number_slots(work);
}

KERNEL void keep_contact(const CollideJob *phase, const Contact *found, int32_t index) {
    Contact *contact = &phase->contacts[index];
    *contact = *found;
    int32_t a = contact->a = phase->model->body_of_solid.items[found->a];
    int32_t b = contact->b = phase->model->body_of_solid.items[found->b];
    bool special =
        phase->model->has_special_surfaces && pair_is_special(phase->pairs[found->pair].key);
    phase->links[index] =
        (Link){index,
               a,
               b,
               special ? SPECIAL_SURFACE : point_count(found) - 1,
               found->courant,
               phase->model->has_restitution && phase->pairs[found->pair].restitution > 0,
               lesser_float(found->gap[0], found->gap[1]) <
                   (MARGIN + STAGE_TRAVEL * found->courant) * found->size};
}

KERNEL void list_kept(const CollideJob *phase, const Work *work, int32_t end, Chunk *chunk) {
    int32_t next = chunk->first_kept;
    for (int32_t first = 0; first < end; first += 64) {
        uint64_t kept = 0;
        for (int32_t i = (end - first < 64 ? end : first + 64) - 1; i >= first; i--) {
            kept = 2 * kept + (work->found[i].gap[0] != UNBOUNDED);
        }
        for (; kept; kept &= kept - 1)
            keep_contact(phase, &work->found[first + __builtin_ctzll(kept)], next++);
    }
    chunk->kept = next - chunk->first_kept;
}

void OF_SET(collide_chunks)(void *context, size_t begin, size_t end) {
    const CollideJob phase = *(const CollideJob *)context;
    alignas(64) Work work;
    for (size_t i = begin; i < end; i++) {
        Chunk *chunk = &phase.chunks[i];
        PairClass shapes = chunk->shapes;
        chunk->first_kept = i == begin ? phase.written + (chunk->first - phase.chunks->first)
                                       : chunk[-1].first_kept + chunk[-1].kept;
        cull(&phase, chunk, &work);
        chunk->tested = work.count;
        /* Where the last chunk's pairs mostly missed, so will these. */
        if (shapes >= SMALL_SMALL && i > begin &&
            MISSES_PER_CONTACT * chunk[-1].kept < chunk[-1].tested - chunk[-1].kept) {
            cull_by_axes(&phase, &work);
            number_slots(&work);
        }
        int32_t slots = work.count;
        for (int round = 0; round < MAX_ROUNDS && work.count > 0; round++) {
            if (shapes == CIRCLE_CIRCLE) collide_round(&phase, &work, round > 0, CIRCLE_CIRCLE);
            if (shapes == POLYGON_CIRCLE) collide_round(&phase, &work, round > 0, POLYGON_CIRCLE);
            if (shapes == BOX_BOX) collide_round(&phase, &work, round > 0, BOX_BOX);
            if (shapes == SMALL_SMALL) collide_round(&phase, &work, round > 0, SMALL_SMALL);
            if (shapes > SMALL_SMALL) collide_round(&phase, &work, round > 0, LARGE_LARGE);
        }
        list_kept(&phase, &work, slots, chunk);
    }
}
