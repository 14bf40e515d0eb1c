/* Minimum degree: eliminate the vertex with the fewest neighbours, join those to each other, and
 * repeat. A tree gets no new edges, so chains and ragdolls factorise in linear time. Ties go to
 * whichever has waited longest, so the order follows from the graph alone. */
#include "engine/direct/ordering.h"

#include <string.h>

enum { NONE = -1 };

static bool enqueue(Ordering *ordering, int32_t vertex) {
    int32_t degree = ordering->vertices.items[vertex].degree,
            node = (int32_t)ordering->waiting.count;
    if (!array_push(&ordering->waiting, (Waiting){vertex, NONE})) return false;
    GraphEdge *queue = &ordering->queues.items[degree];
    *(queue->a == NONE ? &queue->a : &ordering->waiting.items[queue->b].next) = node;
    queue->b = node;
    if (degree < ordering->least_degree) ordering->least_degree = degree;
    return true;
}

/* A vertex is queued again whenever its degree changes, and its older entries are passed over. */
static int32_t dequeue(Ordering *ordering) {
    for (;;) {
        GraphEdge *queue = &ordering->queues.items[ordering->least_degree];
        if (queue->a == NONE) {
            ordering->least_degree++;
            continue;
        }
        Waiting first = ordering->waiting.items[queue->a];
        queue->a = first.next;
        if (ordering->vertices.items[first.vertex].degree == ordering->least_degree)
            return first.vertex;
    }
}

/* Drops the neighbours that are repeated or eliminated, and stamps the vertex and the rest. */
static void stamp_neighbours(Ordering *ordering, Vertex *vertex) {
    int32_t *neighbours = ordering->pool.items + vertex->first, count = 0;
    int32_t stamp = vertex->stamp = ++ordering->stamp;
    for (int32_t i = 0; i < vertex->count; i++) {
        Vertex *neighbour = &ordering->vertices.items[neighbours[count] = neighbours[i]];
        count += (neighbour->degree != NONE) & (neighbour->stamp != stamp);
        neighbour->stamp = stamp;
    }
    vertex->degree = vertex->count = count;
}

/* Of what `prune` has left. */
static bool build_graph(Ordering *ordering) {
    size_t count = (size_t)ordering->count;
    if (!array_resize(&ordering->vertices, count) || !array_resize(&ordering->queues, count) ||
        !array_resize(&ordering->pool, 2 * ordering->edges.count + 1)) {
        return false;
    }
    Vertex *vertices = ordering->vertices.items;
    const Twig *twigs = ordering->twigs.items;
    for (int32_t i = 0, first = 0; i < ordering->count; i++) {
        vertices[i] = (Vertex){.first = first, .capacity = twigs[i].degree};
        first += twigs[i].degree;
    }
    memset(ordering->queues.items, 0xFF, count * sizeof(GraphEdge));
    for (size_t i = 0; i < ordering->edges.count; i++) {
        GraphEdge edge = ordering->edges.items[i];
        Vertex *a = &vertices[edge.a], *b = &vertices[edge.b];
        if (a->capacity == 0 || b->capacity == 0) continue;
        ordering->pool.items[a->first + a->count++] = edge.b;
        ordering->pool.items[b->first + b->count++] = edge.a;
    }
    ordering->waiting.count = 0;
    ordering->stamp = ordering->least_degree = 0;
    for (int32_t i = 0; i < ordering->count; i++) {
        if (vertices[i].capacity == 0) continue;
        stamp_neighbours(ordering, &vertices[i]);
        if (!enqueue(ordering, i)) return false;
    }
    return true;
}

static bool make_room(IndexArray *pool, Vertex *vertex, int32_t wanted) {
    if (wanted <= vertex->capacity) return true;
    size_t first = pool->count;
    if (!array_resize(pool, first + 2 * (size_t)wanted)) return false;
    memcpy(pool->items + first, pool->items + vertex->first,
           (size_t)vertex->count * sizeof(int32_t));
    vertex->first = (int32_t)first;
    vertex->capacity = 2 * wanted;
    return true;
}

static bool join_to_all(Ordering *ordering, Vertex *vertex, const int32_t *clique, int32_t size) {
    stamp_neighbours(ordering, vertex);
    if (!make_room(&ordering->pool, vertex, vertex->count + size)) return false;
    int32_t *neighbours = ordering->pool.items + vertex->first, count = vertex->count;
    for (int32_t i = 0; i < size; i++) {
        neighbours[count] = clique[i];
        count += ordering->vertices.items[clique[i]].stamp != ordering->stamp;
    }
    vertex->degree = vertex->count = count;
    return true;
}

/* The vertex's neighbours become its column of the factor. */
static bool eliminate(Ordering *ordering, Vertex *vertex) {
    stamp_neighbours(ordering, vertex);
    int32_t size = vertex->count;
    size_t first = ordering->block_body.count;
    if (!array_reserve(&ordering->block_body, first + (size_t)size + 1)) return false;
    int32_t *clique = ordering->block_body.items + first;
    for (int32_t i = 0; i < size; i++) clique[i] = ordering->pool.items[vertex->first + i];
    ordering->block_body.count += (size_t)size;
    ordering->update_count += (size_t)size * (size_t)(size + 3) / 2;
    vertex->degree = NONE;
    for (int32_t i = 0; i < size; i++) {
        Vertex *neighbour = &ordering->vertices.items[clique[i]];
        neighbour->degree--;
        if ((size > 1 && !join_to_all(ordering, neighbour, clique, size)) ||
            !enqueue(ordering, clique[i]))
            return false;
    }
    return true;
}

/* Renames each column's vertices by their places, in rising order. */
static void sort_columns(const Ordering *ordering) {
    int32_t *bodies = ordering->block_body.items;
    const int32_t *places = ordering->place.items, *starts = ordering->column_start.items;
    for (ptrdiff_t column = 0, i = 0, count = ordering->count; column < count; column++) {
        for (ptrdiff_t first = i, end = starts[column + 1]; i < end; i++) {
            int32_t place = places[bodies[i]];
            ptrdiff_t at = i;
            for (; at > first && bodies[at - 1] > place; at--) bodies[at] = bodies[at - 1];
            bodies[at] = place;
        }
    }
}

/* Eliminates leaves for as long as there are any, and returns how many. That needs no lists of
 * neighbours: when only one is left, the exclusive or of them all is that one. */
static int32_t prune(Ordering *ordering) {
    int32_t count = ordering->count, found = 0, blocks = 0;
    Twig *twigs = memset(ordering->twigs.items, 0, (size_t)count * sizeof(Twig));
    for (size_t i = 0; i < ordering->edges.count; i++) {
        GraphEdge edge = ordering->edges.items[i];
        twigs[edge.a].degree++, twigs[edge.a].neighbours ^= edge.b;
        twigs[edge.b].degree++, twigs[edge.b].neighbours ^= edge.a;
    }
    int32_t *leaves = ordering->pool.items;
    for (int32_t i = 0; i < count; i++) {
        if (twigs[i].degree <= 1) leaves[found++] = i;
    }
    for (int32_t place = 0; place < found; place++) {
        int32_t leaf = leaves[place], stem = twigs[leaf].neighbours;
        ordering->place.items[leaf] = place;
        if (twigs[leaf].degree == 1) {
            twigs[leaf].degree = 0;
            twigs[stem].neighbours ^= leaf;
            ordering->block_body.items[blocks++] = stem;
            if (--twigs[stem].degree == 1) leaves[found++] = stem;
        }
        ordering->column_start.items[place + 1] = blocks;
    }
    ordering->block_body.count = (size_t)blocks;
    ordering->update_count = 2 * (size_t)blocks;
    return found;
}

bool order_by_minimum_degree(Ordering *ordering, double most_updates) {
    int32_t count = ordering->count;
    if (!array_resize(&ordering->place, count) ||
        !array_resize(&ordering->column_start, count + 1) ||
        !array_resize(&ordering->twigs, count) || !array_resize(&ordering->pool, count) ||
        !array_reserve(&ordering->block_body, count)) {
        return false;
    }
    ordering->column_start.items[0] = 0;
    int32_t place = prune(ordering);
    if (place < count && !build_graph(ordering)) return false;
    for (; place < count; place++) {
        int32_t vertex = dequeue(ordering);
        ordering->place.items[vertex] = place;
        if (!eliminate(ordering, &ordering->vertices.items[vertex])) return false;
        if ((double)ordering->update_count > most_updates) return true;
        ordering->column_start.items[place + 1] = (int32_t)ordering->block_body.count;
    }
    sort_columns(ordering);
    return true;
}
