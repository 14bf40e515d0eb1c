/* Keeps a stage's list of near pairs up to date.
 *
 * The frame's own list holds every pair whose padded bounds overlap. Only a piece that strays from
 * its padding is searched around, and only for the neighbours that it did not have. The short
 * stages within a frame have few pieces, and search afresh each time. */
#include "engine/collide/collide.h"
#include "engine/collide/pair_list.h"
#include "engine/support/error.h"

#include <string.h>

/* Padding: a share of the piece's size all round, and so many frames of its motion ahead. */
#define PADDING 0.1F
#define FRAMES_AHEAD 5.0F

enum { STRAYS_WORTH_SHARING = 64, MOST_UNINDEXED = 48, FRAMES_BETWEEN_TRIMS = 64 };
/* Pairs that have parted are left in the list until searches have found one for each so many. */
enum { PAIRS_PER_NEWCOMER = 8 };

bool search_near(const PairList *list, const Bounds *box, IndexArray *hits) {
    size_t unindexed = list->unindexed.count;
    if (!index_query(&list->index, box, hits) || !array_reserve(hits, hits->count + unindexed))
        return false;
    for (size_t i = 0; i < unindexed; i++) hits->items[hits->count++] = list->unindexed.items[i];
    return true;
}

static Bounds padded_bounds(const World *world, int32_t piece, float lookahead) {
    const Placement *placement = &world->placements[piece];
    float size = world->model->solid_rows.items[piece].size;
    float x = placement->velocity_x, y = placement->velocity_y;
    /* A fast piece would only collect pairs that it will never meet. */
    float half_time =
        lesser_float(FRAMES_AHEAD * lookahead, size / (fabsf(x) + fabsf(y) + 1e-20F)) / 2;
    Bounds bounds = bounds_grown(world->bounds[piece], PADDING * size);
    /* On the side that it is heading for, with no branch to guess. */
    return (Bounds){
        bounds.min_x + (x - fabsf(x)) * half_time, bounds.min_y + (y - fabsf(y)) * half_time,
        bounds.max_x + (x + fabsf(x)) * half_time, bounds.max_y + (y + fabsf(y)) * half_time};
}

typedef struct {
    World *world;
    PairList *list;
    const IndexArray *members, *strays;
    const Bounds *bounds; /* by piece */
    bool afresh;
    size_t most_pairs;
} Update;

static bool find_strays(World *world, const IndexArray *pieces) {
    IndexArray *strays = &world->strays;
    if (!array_reserve(strays, pieces->count)) return false;
    size_t count = 0;
    for (size_t i = 0; i < pieces->count; i++) {
        int32_t piece = strays->items[count] = pieces->items[i];
        count += !bounds_hold(&world->padded[piece], &world->bounds[piece]);
    }
    strays->count = count;
    return true;
}

static bool update_index(const Update *update) {
    World *world = update->world;
    IndexArray *unindexed = &update->list->unindexed;
    size_t loose = unindexed->count + update->strays->count;
    if (!update->afresh && loose <= MOST_UNINDEXED && 8 * loose < update->members->count) {
        if (!array_reserve(unindexed, loose)) return false;
        memcpy(unindexed->items + unindexed->count, update->strays->items,
               update->strays->count * sizeof(int32_t));
        unindexed->count = loose;
        return true;
    }
    unindexed->count = world->entries.count = 0;
    if (!array_resize(&world->entries, update->members->count)) return false;
    for (size_t i = 0; i < update->members->count; i++) {
        int32_t piece = update->members->items[i];
        world->entries.items[i] = (Entry){update->bounds[piece], piece};
    }
    return index_build(&update->list->index, &world->model->solver, &world->entries);
}

static bool search_around(const Update *update, int32_t stray, Search *search) {
    const World *world = update->world;
    const Model *model = world->model;
    const Bounds *box = &update->bounds[stray];
    Bounds old_box = update->afresh ? EMPTY_BOUNDS : world->was_padded[stray];
    IndexArray *hits = &search->hits;
    hits->count = 0;
    if (!search_near(update->list, box, hits) || !index_query(&world->statics, box, hits) ||
        !array_reserve(&search->found, search->found.count + hits->count)) {
        return false;
    }
    /* Sifted in place first, since a branch on each hit would be a guess. */
    size_t fresh = 0;
    for (size_t i = 0; i < hits->count; i++) {
        int32_t other = hits->items[fresh] = hits->items[i];
        /* It has had its own turn, or the two were neighbours already. */
        int known = (world->marked[other] & (other <= stray)) |
                    bounds_overlap(&old_box, &world->was_padded[other]);
        fresh += !known;
    }
    for (size_t i = 0; i < fresh; i++) {
        int32_t other = hits->items[i];
        if (bounds_overlap(box, &update->bounds[other]) &&
            may_collide(world, &model->solids.items[stray], &model->solids.items[other])) {
            search->found.items[search->found.count++] =
                (Keyed){key_for_pieces(model, stray, other), 0};
        }
    }
    return true;
}

/* A share gives up as soon as its own pieces are too crowded, so that a hopeless scene ends
 * quickly. */
static void search_share(const Update *update, size_t share) {
    Search *search = &update->world->searches[share];
    size_t count = update->strays->count,
           allowed = PHYS2D_MAX_PAIRS_BASE + update->world->model->solids.count;
    search->found.count = 0;
    for (size_t i = count * share / SEARCHES; i < count * (share + 1) / SEARCHES; i++) {
        search->last = update->strays->items[i];
        allowed += PHYS2D_MAX_PAIRS_PER_SHAPE;
        search->failed = !search_around(update, search->last, search);
        if (search->failed) return;
        search->crowded = search->found.count > allowed;
        if (search->crowded) return;
    }
}

static void search_shares(void *context, size_t begin, size_t end) {
    for (size_t share = begin; share < end; share++) search_share(context, share);
}

static bool refuse_crowd(World *world, int32_t piece) {
    refuse(&world->error, PHYS2D_TOO_MANY_PAIRS, NULL,
           "too many pairs of shapes are near each other (over 1,000,000, plus 64 a shape): spread "
           "the bodies out, or filter them");
    world->error.body =
        world->model->details.items[world->model->body_of_solid.items[piece]].source;
    return false;
}

/* Leaves the keys of the pairs that it finds, in order, in the world's `keys`. */
static bool search_around_strays(Update *update) {
    World *world = update->world;
    KeyedArray *keys = &world->keys;

    pool_run(update->strays->count < STRAYS_WORTH_SHARING ? NULL : world->pool, search_shares,
             update, SEARCHES, 1);
    keys->count = 0;
    for (const Search *search = world->searches; search < world->searches + SEARCHES; search++) {
        size_t count = keys->count + search->found.count;
        if (search->crowded || count > update->most_pairs) return refuse_crowd(world, search->last);
        if (search->failed || !array_reserve(keys, count)) return false;
        if (count > keys->count)
            memcpy(keys->items + keys->count, search->found.items,
                   search->found.count * sizeof(Keyed));
        keys->count = count;
    }
    if (!sort_keyed(keys, &world->spare_keys)) return false;
    keep_unique(keys);
    return true;
}

/* Old pairs keep their forces. */
static bool merge_found(const Update *update) {
    World *world = update->world;
    PairList *list = update->list;
    list->newcomers += world->keys.count;
    if (!update->afresh && (list->newcomers * PAIRS_PER_NEWCOMER > list->pairs.count ||
                            list->pairs.count + world->keys.count > update->most_pairs)) {
        keep_overlapping(&list->pairs, update->bounds);
        list->newcomers = 0;
    }
    if (!admit_pairs(world->model, &list->pairs, &world->keys)) return false;
    if (update->afresh) {
        keep_admitted(&list->pairs, &world->keys);
        list->newcomers = 0;
    }
    return list->pairs.count <= update->most_pairs || refuse_crowd(world, update->strays->items[0]);
}

static bool update_list(Update *update) {
    if (!update_index(update) || !search_around_strays(update)) return false;
    update->list->stale = false;
    return (update->world->keys.count == 0 && !update->afresh) || merge_found(update);
}

/* A piece that has come to rest still has the padding of its fall, and the pairs that go with it.
 */
static void trim_padding(World *world, Stage *top, float lookahead) {
    for (size_t i = 0; i < top->pieces.count; i++) {
        int32_t piece = top->pieces.items[i];
        Bounds wanted = padded_bounds(world, piece, lookahead), had = world->padded[piece];
        world->padded[piece] = world->was_padded[piece] =
            (Bounds){greater_float(wanted.min_x, had.min_x), greater_float(wanted.min_y, had.min_y),
                     lesser_float(wanted.max_x, had.max_x), lesser_float(wanted.max_y, had.max_y)};
    }
    keep_overlapping(&top->near.pairs, world->padded);
    top->near.newcomers = 0;
}

static bool follow_strays(World *world, Stage *stage, double lookahead) {
    bool top = stage->depth == 0;
    Update update = {.world = world,
                     .list = &stage->near,
                     .members = top ? &world->covered : &stage->pieces,
                     .bounds = top ? world->padded : world->bounds,
                     .afresh = !top || stage->near.stale,
                     .most_pairs = PHYS2D_MAX_PAIRS_BASE +
                                   PHYS2D_MAX_PAIRS_PER_SHAPE * world->model->solids.count};
    if (!update.afresh && !find_strays(world, &stage->pieces)) return false;
    update.strays = update.afresh ? update.members : &world->strays;
    if (!update.afresh && update.strays->count == 0) return true;
    for (size_t i = 0; i < update.strays->count; i++) {
        int32_t piece = update.strays->items[i];
        world->marked[piece] = true;
        if (top) world->padded[piece] = padded_bounds(world, piece, (float)lookahead);
    }
    bool done = update_list(&update);
    for (size_t i = 0; i < update.strays->count; i++) {
        int32_t piece = update.strays->items[i];
        world->marked[piece] = false;
        world->was_padded[piece] = world->padded[piece];
    }
    return done;
}

bool update_pairs(World *world, Stage *stage, double lookahead) {
    if (!follow_strays(world, stage, lookahead)) return false;
    /* Only now is every piece within its padding, so that no contact can lose its pair. */
    if (stage->depth == 0 && world->frame % FRAMES_BETWEEN_TRIMS == 0)
        trim_padding(world, stage, (float)lookahead);
    return true;
}
