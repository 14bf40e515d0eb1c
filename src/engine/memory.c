#include "engine/memory.h"
#include "engine/state/members.h"

#include <stdlib.h>
#include <string.h>

enum { CACHE_LINE = 64 };

#define FIXED(array, count)                                                                        \
    visitor.visit(visitor.context,                                                                 \
                  (ArrayRef){&(array), sizeof *(array), (size_t)(count), NULL, NULL})
#define GROWING(array)                                                                             \
    visitor.visit(visitor.context, (ArrayRef){&(array).items, sizeof *(array).items, 0,            \
                                              &(array).count, &(array).capacity})

static void visit_record(const Model *model, Record record, char *owner, ArrayVisitor visitor) {
    for (const Member *member = record.members; member < record.members + record.count; member++) {
        char *at = owner + member->offset;
        ArrayRef array = {at, member->size, 0, NULL, NULL};
        if (member->rows == ROWS_LISTED) {
            array.count = (size_t *)(at + offsetof(AnyArray, count));
            array.capacity = (size_t *)(at + offsetof(AnyArray, capacity));
        } else {
            array.length = fixed_row_count(model, member->rows);
        }
        if (member->rows != ROWS_ONE)
            visitor.visit(visitor.context, array);
        else if (member->record)
            visit_record(model, member->record(), at, visitor);
    }
}

static void visit_state(const Model *model, State *state, ArrayVisitor visitor) {
    visit_record(model, state_record(), (char *)state, visitor);
}

static void visit_index(Index *index, ArrayVisitor visitor) {
    GROWING(index->entries);
    GROWING(index->levels);
    GROWING(index->bucket_starts);
    GROWING(index->bucket_of);
    GROWING(index->nodes);
}

static void visit_stage(Stage *stage, ArrayVisitor visitor) {
    GROWING(stage->bodies);
    GROWING(stage->pieces);
    GROWING(stage->joints);
    for (int i = 0; i < MAX_LAYERS; i++) {
        GROWING(stage->near.layers[i].unindexed);
        visit_index(&stage->near.layers[i].index, visitor);
    }
}

static void visit_derived(const Model *model, Derived *derived, ArrayVisitor visitor) {
    GROWING(derived->stale.bodies);
    GROWING(derived->awake.live.bodies);
    GROWING(derived->awake.live.joints);
    GROWING(derived->awake.kinematics);
    GROWING(derived->awake.moving_pieces);
    FIXED(derived->awake.active, model->solids.count);
    visit_stage(&derived->frame, visitor);
    FIXED(derived->acceleration, model->dynamic_count);
    FIXED(derived->joints, model->joints.count);
    FIXED(derived->poses.placements, model->solids.count);
    FIXED(derived->poses.bounds, model->solids.count);
    FIXED(derived->broad.padded, model->solids.count);
    FIXED(derived->broad.was_padded, model->solids.count);
    FIXED(derived->broad.marked, model->solids.count);
    visit_index(&derived->broad.statics, visitor);
    visit_index(&derived->static_triggers, visitor);
    for (int i = 0; i < SHEET_COUNT; i++) {
        GROWING(derived->atlas.sheets[i].postures);
        GROWING(derived->atlas.sheets[i].tree.leaves);
        GROWING(derived->atlas.sheets[i].tree.nodes);
    }
}

static void visit_collision(Scratch *scratch, ArrayVisitor visitor) {
    GROWING(scratch->search.strays);
    GROWING(scratch->search.entries);
    GROWING(scratch->search.keys);
    GROWING(scratch->search.spare);
    GROWING(scratch->search.spare_pairs);
    for (int i = 0; i < SEARCHES; i++) {
        GROWING(scratch->search.searches[i].hits);
        GROWING(scratch->search.searches[i].found);
    }
    GROWING(scratch->narrow.contacts);
    GROWING(scratch->narrow.links);
    GROWING(scratch->narrow.chunks);
    GROWING(scratch->seams.dropped);
    GROWING(scratch->seams.corners);
    GROWING(scratch->seams.entries);
    for (int i = 0; i < SEAM_SHARES; i++) {
        GROWING(scratch->seams.shares[i].hits);
        GROWING(scratch->seams.shares[i].buried);
        GROWING(scratch->seams.shares[i].suspects);
    }
    GROWING(scratch->seams.spare);
    visit_index(&scratch->seams.kinematics, visitor);
}

static void visit_dynamics(const Model *model, Scratch *scratch, ArrayVisitor visitor) {
    FIXED(scratch->islands.items, model->dynamic_count);
    FIXED(scratch->islands.island_of, model->dynamic_count);
    FIXED(scratch->islands.plan, model->dynamic_count);
    FIXED(scratch->colours, model->dynamic_count);
    FIXED(scratch->splitting.cluster_of, model->dynamic_count);
    FIXED(scratch->splitting.clusters, model->dynamic_count);
    FIXED(scratch->moves.before, model->dynamic_count);
    FIXED(scratch->guard.risk, model->dynamic_count);
    FIXED(scratch->sleep.verdicts, model->dynamic_count);
    GROWING(scratch->splitting.hits);
    GROWING(scratch->splitting.fast);
    GROWING(scratch->splitting.spare);
    GROWING(scratch->splitting.loaded);
    GROWING(scratch->guard.hits);
    GROWING(scratch->guard.found);
    GROWING(scratch->guard.spare);
    GROWING(scratch->sleep.pieces);
    GROWING(scratch->locator.moved);
    GROWING(scratch->locator.entries);
    GROWING(scratch->locator.hits);
    GROWING(scratch->locator.found);
    GROWING(scratch->locator.spare);
    visit_index(&scratch->locator.index, visitor);
}

static void visit_schedule(const Env *env, Schedule *schedule, ArrayVisitor visitor) {
    int threads = higher_of(env->options.threads, 1);
    for (int i = 0; i < threads; i++) GROWING(schedule->zones[i].places);
    GROWING(schedule->errors);
    GROWING(schedule->items);
    GROWING(schedule->a);
    GROWING(schedule->b);
    GROWING(schedule->groups);
    GROWING(schedule->batches);
}

static void visit_ordering(Ordering *ordering, ArrayVisitor visitor) {
    GROWING(ordering->edges);
    GROWING(ordering->place);
    GROWING(ordering->column_start);
    GROWING(ordering->block_body);
    GROWING(ordering->twigs);
    GROWING(ordering->vertices);
    GROWING(ordering->waiting);
    GROWING(ordering->queues);
    GROWING(ordering->pool);
}

static void visit_direct(Direct *direct, ArrayVisitor visitor) {
    visit_ordering(&direct->ordering, visitor);
    for (int i = 0; i < 2; i++) {
        Configuration *configuration = i ? &direct->next : &direct->now;
        GROWING(configuration->travel);
        GROWING(configuration->gradients);
        GROWING(configuration->values);
    }
    GROWING(direct->bodies);
    GROWING(direct->joints);
    GROWING(direct->contacts);
    GROWING(direct->laws);
    GROWING(direct->rows);
    GROWING(direct->rigid_rows);
    GROWING(direct->twists);
    GROWING(direct->blocks);
}

static void visit_assignments(const Env *env, Assignments *direct, ArrayVisitor visitor) {
    FIXED(direct->assignment_of, env->model->dynamic_count);
    GROWING(direct->assignments);
    GROWING(direct->bodies);
    GROWING(direct->contacts);
    GROWING(direct->joints);
    for (int i = 0; i < higher_of(env->options.threads, 1); i++)
        visit_direct(&direct->directs[i], visitor);
}

static void visit_solver(const Env *env, Solver *solver, ArrayVisitor visitor) {
    FIXED(solver->slots.slot_of, env->model->dynamic_count);
    FIXED(solver->left, env->model->dynamic_count);
    visit_assignments(env, &solver->direct, visitor);
    visit_schedule(env, &solver->contact_schedule, visitor);
    visit_schedule(env, &solver->joint_schedule, visitor);
    GROWING(solver->slots.solved);
    GROWING(solver->slots.memory);
    GROWING(solver->scalar.contacts);
    GROWING(solver->scalar.order);
    GROWING(solver->scalar.spare);
    GROWING(solver->impacts.springy);
    GROWING(solver->impacts.first_of);
    GROWING(solver->impacts.waiting);
    GROWING(solver->impacts.struck);
    GROWING(solver->impacts.is_struck);
    GROWING(solver->impacts.square);
    GROWING(solver->unswept_impulses);
}

static void visit_reports(Scratch *scratch, ArrayVisitor visitor) {
    GROWING(scratch->agenda.due);
    GROWING(scratch->agenda.spare);
    GROWING(scratch->log.events);
    GROWING(scratch->log.order);
    GROWING(scratch->log.spare);
    GROWING(scratch->touches.outcomes);
    GROWING(scratch->touches.points);
    GROWING(scratch->touches.order);
    GROWING(scratch->touches.found);
    GROWING(scratch->touches.spare);
    GROWING(scratch->triggers.waypoints);
    GROWING(scratch->triggers.paths);
    GROWING(scratch->triggers.path_of);
    GROWING(scratch->triggers.entries);
    GROWING(scratch->triggers.hits);
    GROWING(scratch->triggers.order);
    GROWING(scratch->triggers.found);
    GROWING(scratch->triggers.spare);
    visit_index(&scratch->triggers.moving, visitor);
}

static void visit_searcher(Searcher *searcher, ArrayVisitor visitor) {
    GROWING(searcher->outline.points);
    GROWING(searcher->parts);
    GROWING(searcher->findings);
    GROWING(searcher->sorted);
    GROWING(searcher->order);
    GROWING(searcher->spare);
}

void visit_scratch(const Env *env, Scratch *scratch, ArrayVisitor visitor) {
    for (int i = 0; i < MAX_DEPTH; i++) {
        visit_stage(&scratch->substages[i].stage, visitor);
        GROWING(scratch->substages[i].pairs);
    }
    visit_collision(scratch, visitor);
    visit_dynamics(env->model, scratch, visitor);
    visit_solver(env, &scratch->solver, visitor);
    visit_reports(scratch, visitor);
    visit_searcher(&scratch->searcher, visitor);
}

static void visit_world(World *world, ArrayVisitor visitor) {
    visit_state(world->env.model, &world->state, visitor);
    visit_derived(world->env.model, &world->derived, visitor);
    visit_scratch(&world->env, &world->scratch, visitor);
    GROWING(world->output.contacts);
    GROWING(world->output.events);
    GROWING(world->output.deeds);
    for (int i = 0; i < 2; i++) GROWING(world->output.lists_for_caller[i]);
}

/* Deals out one block of memory; with no block, it only adds up the size. */
typedef struct {
    char *block;
    uint64_t used;
} Dealer;

/* Inlined, its test of `capacity` makes gcc -O3 suppose a struct at address 0, and warn. */
__attribute__((noinline)) static void deal(void *context, ArrayRef array) {
    if (array.capacity) return;
    Dealer *dealer = context;
    void *share = dealer->block ? dealer->block + dealer->used : NULL;
    memcpy(array.pointer, &share, sizeof share);
    dealer->used += ((uint64_t)array.length * array.item_size / CACHE_LINE + 1) * CACHE_LINE;
}

bool allocate_arrays(World *world) {
    Dealer dealer = {0};
    visit_world(world, (ArrayVisitor){deal, &dealer});
    world->block = dealer.used < SIZE_MAX / 2 ? calloc(1, (size_t)dealer.used + CACHE_LINE) : NULL;
    if (!world->block) return false;
    dealer = (Dealer){world->block, CACHE_LINE - (uintptr_t)world->block % CACHE_LINE};
    visit_world(world, (ArrayVisitor){deal, &dealer});
    return true;
}

static void release(void *context, ArrayRef array) {
    (void)context;
    if (array.capacity && *array.capacity > 0) array_release(array.pointer);
}

void free_arrays(World *world) {
    visit_world(world, (ArrayVisitor){release, NULL});
    free(world->block);
}

typedef struct {
    State *to;
    State own; /* `to` as it was, with its own arrays */
    bool failed;
} Copying;

static void restore(const Copying *copying, void *member, size_t size) {
    memcpy(member, (const char *)&copying->own + ((char *)member - (char *)copying->to), size);
}

/* The array is the original's, by assignment: gives the copy its own again, with the same items. */
static void copy_array(void *context, ArrayRef array) {
    Copying *copying = context;
    void *from, *to;
    memcpy(&from, array.pointer, sizeof from);
    restore(copying, array.pointer, sizeof from);
    size_t count = array.capacity ? *array.count : array.length;
    if (array.capacity) {
        restore(copying, array.capacity, sizeof *array.capacity);
        if (count > *array.capacity &&
            !array_grow(array.pointer, array.capacity, 0, count, array.item_size)) {
            copying->failed = true;
            count = *array.count = 0;
        }
    }
    memcpy(&to, array.pointer, sizeof to);
    if (count > 0) memcpy(to, from, count * array.item_size);
}

bool copy_state(const Model *model, const State *from, State *to) {
    Copying copying = {to, *to, false};
    *to = *from;
    visit_state(model, to, (ArrayVisitor){copy_array, &copying});
    return !copying.failed;
}
