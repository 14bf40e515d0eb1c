#include "engine/rig.h"
#include "engine/support/sort.h"

START_TEST(directions_match_libm) {
    uint64_t seed = 1;
    for (int i = 0; i < 50000; i++) {
        double angle = random_between(&seed, -1, 1) * pow(10, i % 10 - 3);
        if (i < 64) angle = (i - 32) * PI / 4;
        NEAR(phys2d_direction(angle).x, cos(angle), 1e-15 * (1 + fabs(angle)));
        NEAR(phys2d_direction(angle).y, sin(angle), 1e-15 * (1 + fabs(angle)));
    }
    HOLDS(phys2d_direction(0).x == 1 && phys2d_direction(0).y == 0);
    for (int power = 7; power <= 18; power++) {
        NEAR(vec_length(phys2d_direction(-pow(10, power))), 1, 1e-12);
    }
}
END_TEST

START_TEST(exponentials_match_libm) {
    uint64_t seed = 2;
    for (int i = 0; i < 50000; i++) {
        double x = random_between(&seed, -700, 700) / pow(10, i % 8);
        CLOSE(phys2d_exp(x), exp(x), 1e-14);
    }
    HOLDS(phys2d_exp(0) == 1 && phys2d_exp(-1e18) == 0 && phys2d_exp(1e18) > 1e300);
}
END_TEST

START_TEST(the_sort_is_stable_and_loses_nothing) {
    static const uint64_t masks[] = {0, 7, 0xFF00, 0x3FF000003FF, 0xF000000000000001, UINT64_MAX};
    static uint64_t keys[3000];
    KeyedArray list = {0}, spare = {0};
    uint64_t seed = 3;
    for (size_t round = 0; round < 120; round++) {
        size_t count = round < 70 ? round : (size_t)random_below(&seed, COUNT_OF(keys));
        list.count = 0;
        for (size_t i = 0; i < count; i++) {
            keys[i] = random_bits(&seed) & masks[round % COUNT_OF(masks)];
            HOLDS(array_push(&list, (Keyed){keys[i], (int32_t)i}));
        }
        HOLDS(sort_keyed(&list, &spare) && list.count == count);
        size_t distinct = 0;
        for (size_t i = 0; i < count; i++) {
            const Keyed *item = &list.items[i];
            bool first = i == 0 || item[-1].key < item->key;
            HOLDS(keys[item->value] == item->key);
            HOLDS(first ? lower_bound(&list, item->key) == i
                        : item[-1].key == item->key && item[-1].value < item->value);
            distinct += first;
        }
        keep_unique(&list);
        NEAR(list.count, distinct, 0);
    }
    array_free(&list);
    array_free(&spare);
}
END_TEST

SUITE(engine_support, directions_match_libm, exponentials_match_libm,
      the_sort_is_stable_and_loses_nothing)
