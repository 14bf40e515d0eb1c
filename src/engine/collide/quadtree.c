/* A loose quadtree: a box goes down by its centre until it is too large for a quarter. Nodes lie in
 * depth-first order, so a search needs no stack. */
#include "engine/collide/index.h"

enum { LEAF_ENTRIES = 12, MAX_TREE_DEPTH = 32 };

typedef enum { BY_SIZE, BY_X, BY_Y } Test;

static bool passes(Bounds bounds, Test test, float value) {
    if (test == BY_SIZE) return bounds_span(bounds) > value;
    return (test == BY_X ? bounds.min_x + bounds.max_x : bounds.min_y + bounds.max_y) < value;
}

/* Moves the entries that pass to the front, and returns where the others begin. */
static uint32_t partition(Entry *entries, uint32_t first, uint32_t end, Test test, float value) {
    for (uint32_t i = first; i < end; i++) {
        if (!passes(entries[i].bounds, test, value)) continue;
        Entry entry = entries[i];
        entries[i] = entries[first];
        entries[first++] = entry;
    }
    return first;
}

static bool add_node(Index *index, uint32_t first, uint32_t end, int depth) {
    if (first == end) return true;
    Entry *entries = index->entries.items;
    Bounds bounds = EMPTY_BOUNDS;
    for (uint32_t i = first; i < end; i++) bounds = bounds_union(bounds, entries[i].bounds);
    bool leaf = end - first <= LEAF_ENTRIES || depth == MAX_TREE_DEPTH;
    uint32_t cuts[5] = {[4] = end};
    cuts[0] = leaf ? end : partition(entries, first, end, BY_SIZE, bounds_span(bounds) / 2);
    cuts[2] = partition(entries, cuts[0], end, BY_X, bounds.min_x + bounds.max_x);
    cuts[1] = partition(entries, cuts[0], cuts[2], BY_Y, bounds.min_y + bounds.max_y);
    cuts[3] = partition(entries, cuts[2], end, BY_Y, bounds.min_y + bounds.max_y);
    size_t node = index->nodes.count;
    if (!array_push(&index->nodes, (QuadNode){bounds, first, cuts[0] - first, 0})) return false;
    for (int quarter = 0; quarter < 4; quarter++) {
        if (!add_node(index, cuts[quarter], cuts[quarter + 1], depth + 1)) return false;
    }
    index->nodes.items[node].next = (uint32_t)index->nodes.count;
    return true;
}

bool quadtree_build(Index *index) {
    index->nodes.count = 0;
    return add_node(index, 0, (uint32_t)index->entries.count, 0);
}

bool quadtree_query(const Index *index, Scan *scan, IndexArray *hits) {
    for (size_t at = 0; at < index->nodes.count;) {
        const QuadNode *node = &index->nodes.items[at];
        if (!bounds_overlap(&node->bounds, &scan->box)) {
            at = node->next;
            continue;
        }
        if (!scan_entries(index, scan, node->first, node->first + node->own, hits)) return false;
        at++;
    }
    return true;
}
