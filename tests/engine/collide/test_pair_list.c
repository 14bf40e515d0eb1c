#include "engine/collide/pair_list.h"
#include "engine/rig.h"

enum { PIECES = 24 };

/* The oracle: a table of all pairs, with the force that each was last given. 0 is absent. */
static float table[PIECES][PIECES];

static void expect_table(const PairArray *pairs) {
    size_t at = 0;
    for (int a = 0; a < PIECES; a++) {
        for (int b = 0; b < PIECES; b++) {
            if (table[a][b] == 0) continue;
            HOLDS(at < pairs->count &&
                  pairs->items[at].key == pair_key(CIRCLE_CIRCLE, a, b, false));
            NEAR(pairs->items[at].forces.friction, table[a][b], 0);
            at++;
        }
    }
    HOLDS(at == pairs->count);
}

static void admit_some(PairArray *pairs, uint64_t *seed, bool only) {
    KeyedArray keys = {0};
    int rarity = 1 + random_below(seed, 60);
    for (int i = 0; i < PIECES * PIECES; i++) {
        if (random_below(seed, rarity) == 0) {
            HOLDS(array_push(&keys,
                             (Keyed){pair_key(CIRCLE_CIRCLE, i / PIECES, i % PIECES, false), 0}));
        } else if (only) {
            table[i / PIECES][i % PIECES] = 0;
        }
    }
    HOLDS(admit_pairs(rig.model, pairs, &keys));
    for (size_t i = 0; i < keys.count; i++) {
        Pair *pair = &pairs->items[keys.items[i].value];
        HOLDS(pair->key == keys.items[i].key);
        pair->forces.friction++;
        table[pair_a(pair->key)][pair_b(pair->key)]++;
    }
    if (only) keep_admitted(pairs, &keys);
    array_free(&keys);
}

static void drop_distant(PairArray *pairs, uint64_t *seed) {
    Bounds bounds[PIECES];
    for (int i = 0; i < PIECES; i++) {
        float x = (float)random_below(seed, 3), y = (float)random_below(seed, 3);
        bounds[i] = (Bounds){x, y, x + 1, y + 1};
    }
    for (int a = 0; a < PIECES; a++) {
        for (int b = 0; b < PIECES; b++) {
            if (fabsf(bounds[a].min_x - bounds[b].min_x) > 1 ||
                fabsf(bounds[a].min_y - bounds[b].min_y) > 1)
                table[a][b] = 0;
        }
    }
    keep_overlapping(pairs, bounds);
}

START_TEST(the_list_keeps_its_order_and_its_forces) {
    begin_scene(PHYS2D_SUBSTEP);
    for (int i = 0; i < PIECES; i++) add_ball(i, 0, 0.1);
    start_scene();
    PairArray pairs = {0};
    uint64_t seed = 3;
    for (int round = 0; round < 200; round++) {
        int change = random_below(&seed, 6);
        if (change == 0) drop_distant(&pairs, &seed);
        if (change > 0) admit_some(&pairs, &seed, change == 1);
        expect_table(&pairs);
    }
    array_free(&pairs);
}
END_TEST

SUITE(engine_pair_list, the_list_keeps_its_order_and_its_forces)
