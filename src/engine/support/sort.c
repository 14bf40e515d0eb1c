#include "engine/support/sort.h"

enum { DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS, SHORT_LIST = 48 };

static void insertion_sort(Keyed *items, size_t count) {
    for (size_t i = 1; i < count; i++) {
        Keyed item = items[i];
        size_t place = i;
        for (; place > 0 && items[place - 1].key > item.key; place--) {
            items[place] = items[place - 1];
        }
        items[place] = item;
    }
}

static void sort_by_digit(const Keyed *from, Keyed *to, size_t count, int shift) {
    uint32_t places[DIGITS] = {0}, total = 0;
    for (size_t i = 0; i < count; i++) places[from[i].key >> shift & (DIGITS - 1)]++;
    for (int digit = 0; digit < DIGITS; digit++) {
        uint32_t of_digit = places[digit];
        places[digit] = total;
        total += of_digit;
    }
    for (size_t i = 0; i < count; i++) to[places[from[i].key >> shift & (DIGITS - 1)]++] = from[i];
}

bool sort_keyed(KeyedArray *list, KeyedArray *spare) {
    size_t count = list->count;
    if (count <= SHORT_LIST) {
        insertion_sort(list->items, count);
        return true;
    }
    spare->count = 0;
    if (!array_resize(spare, count)) return false;
    uint64_t varying = 0;
    for (size_t i = 1; i < count; i++) varying |= list->items[i].key ^ list->items[0].key;
    while (varying) {
        int shift = __builtin_ctzll(varying);
        sort_by_digit(list->items, spare->items, count, shift);
        varying &= ~((uint64_t)(DIGITS - 1) << shift);
        KeyedArray sorted = *spare;
        *spare = *list;
        *list = sorted;
    }
    return true;
}

void keep_unique(KeyedArray *list) {
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        if (kept == 0 || list->items[i].key != list->items[kept - 1].key) {
            list->items[kept++] = list->items[i];
        }
    }
    list->count = kept;
}

size_t lower_bound(const KeyedArray *list, uint64_t key) {
    size_t low = 0, high = list->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (list->items[middle].key < key) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}
