/* From contacts and joints to motion. */
#ifndef ENGINE_DYNAMICS_DYNAMICS_H
#define ENGINE_DYNAMICS_DYNAMICS_H

#include "engine/world.h"

/* actions.c. What the scenario does before a step, and the bodies that appear after one. */
bool apply_actions(World *world);
void spawn_bodies(World *world);

/* forces.c */
void update_accelerations(World *world);
/* Enters a stage's gravity and forces in the ledger, if the watched body is moved by it. */
void account_forces(World *world, const Stage *stage);
void cap_speed(World *world, int32_t body);
/* Exact motion under constant force and damping. */
void fly_bodies(World *world, const Stage *stage);

/* roster.c. Wakes what is marked, and lists who is then awake. */
bool update_roster(World *world);

/* islands.c. Numbers the islands in the order of their first bodies. */
void find_islands(World *world, const Stage *stage);
/* That, and the contacts' colours. */
void study_graph(World *world, const Stage *stage);

/* colouring.c. The links join only the stage's bodies, and those that cannot be pushed. */
void colour_links(World *world, const Stage *stage, LinkArray *links);

/* splitting.c. Marks the islands that are too fast for the stage, and says whether any is. */
bool choose_deferred(World *world, const Stage *stage, bool *any);
bool hand_down(World *world, Stage *stage, Stage *below);
bool take_back(World *world, Stage *stage, const Stage *below);

/* stiffening.c. Gives each body its plan, and returns a bit for each plan that is used. */
unsigned plan_bodies(World *world, const Stage *stage);
float joint_demand(const JointState *joint, double duration);

/* substep.c and impulse.c: the solvers. */
bool solve_by_substeps(World *world, Stage *stage, unsigned plans);
void integrate_by_euler(World *world, const Stage *stage);
bool solve_by_impulses(World *world, Stage *stage);

/* joints.c */
void set_up_joint(World *world, int32_t index);
void set_motor(World *world, int32_t index, phys2d_motor motor);
Link link_of_joint(const World *world, int32_t index);
void begin_joint_reports(World *world);
bool break_joints(World *world);

/* sleep.c */
bool put_islands_to_sleep(World *world, const Stage *stage);
/* These only mark islands; wake_marked wakes them. */
void mark_to_wake(World *world, int32_t body);
void mark_touched_sleepers(World *world, const Stage *stage);
void mark_neighbours(World *world, int32_t body);
bool wake_marked(World *world);

static inline Island *island_with(const World *world, int32_t body) {
    return &world->islands[world->island_of[body]];
}

static inline bool is_running(phys2d_motor motor) {
    return motor.speed != 0 && motor.max_effort > 0;
}

/* Rem's union: climbs from whichever has the higher parent, splicing it onto the other's, until
 * they meet. No parent is above its child, so a pass in ascending order can flatten the forest. */
static inline void unite(int32_t *parent, int32_t a, int32_t b) {
    int32_t above_a = parent[a], above_b = parent[b];
    while (above_a != above_b) {
        int32_t low = lower_of(above_a, above_b), high = higher_of(above_a, above_b);
        int32_t moved = above_a > above_b ? a : b;
        b = above_a > above_b ? b : a;
        above_b = parent[moved] = low;
        a = high;
        above_a = parent[high];
    }
}

/* In the single precision of the solver, with room to spare. */
static inline bool is_finite(const Motion *motion) {
    return (fabs(motion->position.x) + fabs(motion->position.y) + fabs(motion->angle)) +
               (fabs(motion->velocity.x) + fabs(motion->velocity.y) + fabs(motion->spin)) <
           1e30;
}

static inline void note_if_not_finite(World *world, const Motion *motion) {
    if (!is_finite(motion)) atomic_store_explicit(&world->suspect, true, memory_order_relaxed);
}

/* Adds to a line of the ledger the impulse that a change of the watched body's velocity took. */
static inline void account(const World *world, phys2d_impulse *line, Vec change, double spin) {
    const phys2d_mass *mass = &world->model->details.items[world->watched].mass;
    line->linear = vec_add_scaled(line->linear, change, mass->mass);
    line->angular += spin * mass->inertia;
}

#endif
