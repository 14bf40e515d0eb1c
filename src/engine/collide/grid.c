/* The spatial hash. Each box goes in one cell, of a level whose cells are just large enough for it,
 * so a huge floor costs no more than a pebble. Cells of one row lie together in memory. */
#include "engine/collide/index.h"

#include <string.h>

/* Sizes are classed by half octaves, and a level takes this many classes. */
enum { SIZE_CLASSES = 512, CLASSES_PER_LEVEL = 5, FEW_IN_LEVEL = 24 };

static uint32_t size_class(float span) {
    uint32_t bits;
    memcpy(&bits, &span, sizeof bits);
    return bits >> 22 & (SIZE_CLASSES - 1);
}

/* Never falls as the coordinate rises, which is all that the search relies on. */
static int64_t cell_of(const GridLevel *level, double coordinate) {
    return (int64_t)(clamp(coordinate * level->inverse_cell, -1e12, 1e12) + 1e12);
}

static uint32_t bucket_of(const GridLevel *level, int64_t column, int64_t row) {
    return (uint32_t)((uint64_t)row * level->row_stride + (uint64_t)column) & level->bucket_mask;
}

/* Leaves each entry's level in bucket_of. */
static bool choose_levels(Index *index, const EntryArray *entries) {
    uint16_t level_of[SIZE_CLASSES] = {0};
    uint32_t *classes = index->bucket_of.items, lowest = SIZE_CLASSES, highest = 0;
    for (size_t i = 0; i < entries->count; i++) {
        uint32_t class = classes[i] = size_class(bounds_span(entries->items[i].bounds));
        level_of[class] = 1;
        lowest = class < lowest ? class : lowest;
        highest = class > highest ? class : highest;
    }
    index->levels.count = 0;
    for (uint32_t class = lowest, end = 0; class <= highest; class ++) {
        if (level_of[class] && class >= end) {
            if (!array_push(&index->levels, (GridLevel){.bounds = EMPTY_BOUNDS})) return false;
            end = class + CLASSES_PER_LEVEL;
        }
        level_of[class] = (uint16_t)(index->levels.count - 1);
    }
    for (size_t i = 0; i < entries->count; i++) {
        classes[i] = level_of[classes[i]];
        GridLevel *level = &index->levels.items[classes[i]];
        level->bounds = bounds_union(level->bounds, entries->items[i].bounds);
        level->cell = greater(level->cell, bounds_span(entries->items[i].bounds));
        level->count++;
    }
    return true;
}

/* Returns the number of buckets. Rows are laid end to end where they fit, and so never collide. */
static uint32_t size_level(GridLevel *level, double least_cell) {
    level->cell = greater(level->cell * 1.0001, greater(least_cell, 1e-9));
    level->inverse_cell = 1 / level->cell;
    uint32_t buckets = 1;
    while (level->count > FEW_IN_LEVEL && buckets < 2 * level->count) buckets *= 2;
    int64_t columns = cell_of(level, level->bounds.max_x) - cell_of(level, level->bounds.min_x) + 1;
    level->bucket_mask = buckets - 1;
    level->row_stride = (columns < buckets / 4 ? (uint32_t)columns : buckets / 21 * 8) | 1;
    return buckets;
}

bool grid_build(Index *index, const EntryArray *entries, double least_cell) {
    if (!array_resize(&index->bucket_of, entries->count) || !choose_levels(index, entries)) {
        return false;
    }
    uint32_t buckets = 0;
    for (size_t i = 0; i < index->levels.count; i++) {
        index->levels.items[i].first_bucket = buckets;
        buckets += size_level(&index->levels.items[i], least_cell);
    }
    if (!array_resize(&index->bucket_starts, buckets + 1)) return false;
    uint32_t *starts = index->bucket_starts.items, *places = index->bucket_of.items;
    memset(starts, 0, (buckets + 1) * sizeof *starts);
    for (size_t i = 0; i < entries->count; i++) {
        const GridLevel *level = &index->levels.items[places[i]];
        Bounds bounds = entries->items[i].bounds;
        places[i] = level->first_bucket +
                    bucket_of(level, cell_of(level, bounds.min_x), cell_of(level, bounds.min_y));
        starts[places[i]]++;
    }
    for (uint32_t i = 0, total = 0; i <= buckets; i++) starts[i] = total += starts[i];
    for (size_t i = 0; i < entries->count; i++) {
        index->entries.items[--starts[places[i]]] = entries->items[i];
    }
    return true;
}

static bool query_level(const Index *index, const GridLevel *level, Scan *scan, IndexArray *hits) {
    Bounds box = scan->box;
    const uint32_t *starts = index->bucket_starts.items + level->first_bucket;
    uint32_t buckets = level->bucket_mask + 1;
    if (buckets == 1) return scan_entries(index, scan, starts[0], starts[1], hits);
    int64_t left = cell_of(level, greater(box.min_x - level->cell, level->bounds.min_x));
    int64_t bottom = cell_of(level, greater(box.min_y - level->cell, level->bounds.min_y));
    int64_t columns = cell_of(level, lesser(box.max_x, level->bounds.max_x)) - left + 1;
    int64_t rows = cell_of(level, lesser(box.max_y, level->bounds.max_y)) - bottom + 1;
    if (columns < 1 || (double)columns * (double)rows >= buckets) {
        return scan_entries(index, scan, starts[0], starts[buckets], hits);
    }
    for (int64_t row = bottom; row < bottom + rows; row++) {
        uint32_t first = bucket_of(level, left, row), end = first + (uint32_t)columns;
        if (end > buckets) {
            if (!scan_entries(index, scan, starts[0], starts[end - buckets], hits)) return false;
            end = buckets;
        }
        if (!scan_entries(index, scan, starts[first], starts[end], hits)) return false;
    }
    return true;
}

bool grid_query(const Index *index, Scan *scan, IndexArray *hits) {
    for (size_t i = 0; i < index->levels.count; i++) {
        const GridLevel *level = &index->levels.items[i];
        if (bounds_overlap(&level->bounds, &scan->box) && !query_level(index, level, scan, hits)) {
            return false;
        }
    }
    return true;
}
