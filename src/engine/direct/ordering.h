/* The order in which to eliminate an island's bodies, and the blocks that its factor then has. */
#ifndef ENGINE_DIRECT_ORDERING_H
#define ENGINE_DIRECT_ORDERING_H

#include "engine/support/sort.h"

typedef struct {
    int32_t a, b;
} GraphEdge;

typedef struct {
    int32_t first, count, capacity; /* its neighbours in the pool; some may be eliminated */
    int32_t degree, stamp;
} Vertex;

typedef struct {
    int32_t degree, neighbours; /* counting repeated edges; their exclusive or */
} Twig;

typedef struct {
    int32_t vertex, next;
} Waiting;

typedef struct {
    /* Given: vertices from 0 to before `count`. An edge may be repeated. */
    int32_t count;
    ARRAY(GraphEdge) edges;
    /* Found: each vertex's place in the order, and the factor's structure by place. */
    IndexArray place, column_start, block_body;
    size_t update_count; /* the products of blocks in one factorisation */
    /* Scratch. */
    ARRAY(Twig) twigs;
    ARRAY(Vertex) vertices;
    ARRAY(Waiting) waiting;
    ARRAY(GraphEdge) queues; /* by degree: the first and last that wait */
    IndexArray pool;
    int32_t stamp, least_degree;
} Ordering;

/* Stops early, with no order, once `update_count` passes `most_updates`. */
bool order_by_minimum_degree(Ordering *ordering, double most_updates);

/* The block that couples two places. */
static inline int32_t block_between(const Ordering *ordering, int32_t one, int32_t other) {
    int32_t column = one < other ? one : other, row = one < other ? other : one;
    if (row >= ordering->count) return (int32_t)ordering->block_body.count;
    int32_t block = ordering->column_start.items[column];
    while (ordering->block_body.items[block] != row) block++;
    return block;
}

#endif
