#include "engine/collide/index.h"

#include <string.h>

/* Up to this many boxes are quicker to scan than to file. */
enum { FEW_ENTRIES = 24 };

bool index_build(Index *index, const phys2d_solver *settings, const EntryArray *entries) {
    index->kind = settings->broadphase;
    if (index->kind == PHYS2D_BROADPHASE_AUTO) {
        index->kind =
            entries->count <= FEW_ENTRIES ? PHYS2D_BROADPHASE_BRUTE : PHYS2D_BROADPHASE_HASH;
    }
    index->entries.count = 0;
    if (entries->count == 0) {
        index->kind = PHYS2D_BROADPHASE_BRUTE;
        return true;
    }
    if (!array_resize(&index->entries, entries->count)) return false;
    if (index->kind == PHYS2D_BROADPHASE_HASH) {
        return grid_build(index, entries, settings->cell_size);
    }
    memcpy(index->entries.items, entries->items, entries->count * sizeof(Entry));
    return index->kind == PHYS2D_BROADPHASE_BRUTE || quadtree_build(index);
}

bool index_query(const Index *index, Bounds box, IndexArray *hits) {
    if (index->kind == PHYS2D_BROADPHASE_HASH) return grid_query(index, box, hits);
    if (index->kind == PHYS2D_BROADPHASE_QUADTREE) return quadtree_query(index, box, hits);
    return scan_entries(index, 0, index->entries.count, box, hits);
}

void index_free(Index *index) {
    array_free(&index->entries);
    array_free(&index->levels);
    array_free(&index->bucket_starts);
    array_free(&index->bucket_of);
    array_free(&index->nodes);
}
