#include "base/array.h"
#include "support/suite.h"

#include <stdint.h>

/* Arrays that grow side by side are moved, to blocks that lie differently in their cache lines. */
START_TEST(growing_keeps_the_items_and_the_alignment) {
    ARRAY(uint16_t) arrays[7] = {0};
    bool sound = true;
    for (size_t count = 0; count < 60000; count++) {
        for (size_t i = 0; i < COUNT_OF(arrays); i++) {
            sound = sound && array_push(&arrays[i], (uint16_t)(count + i)) &&
                    (uintptr_t)arrays[i].items % 64 == 0;
        }
    }
    for (size_t i = 0; i < COUNT_OF(arrays); i++) {
        for (size_t at = 0; at < arrays[i].count; at++) sound &= arrays[i].items[at] == at + i;
        array_free(&arrays[i]);
    }
    ck_assert(sound);
}
END_TEST

START_TEST(a_refusal_leaves_the_array_as_it_was) {
    ARRAY(double) array = {0};
    ck_assert(array_push(&array, 1.5));
    ck_assert(!array_reserve(&array, SIZE_MAX / 8));
    ck_assert(array.count == 1 && array.items[0] == 1.5);
    array_free(&array);
}
END_TEST

SUITE(array, growing_keeps_the_items_and_the_alignment, a_refusal_leaves_the_array_as_it_was)
