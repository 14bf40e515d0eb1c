/* Load: contacts and joints give in proportion to the square of the small step, so an island that
 * would give too much for its size has its small steps doubled until it does not. That one rule
 * covers heavy on light, tiny bodies, tall towers and loaded chains.
 *
 * The choice is made as if `iterations` were 4, so that more iterations always buy less sag. Each
 * doubling doubles that island's solving, so a larger island is allowed more give. */
#include "engine/dynamics/solver.h"

#define REFERENCE_ITERATIONS 4

/* The give that is let pass: of a contact's size, of a joint's size, and in radians. */
#define CONTACT_GIVE 1.75e-3F
#define JOINT_GIVE 7e-3F
#define JOINT_TWIST 1e-3F
/* The most that a spring's phase, or a body on an arm, may turn in a small step. */
#define SPRING_TURN 0.25F
#define ARM_TURN 0.02F
/* A column that carries more than this many of its own bodies is kept from buckling. */
#define SLENDER 10.0F
/* Past this many bodies, the give that is let pass grows as their square. */
#define UNRATIONED_BODIES 32.0F
/* And from this many on there is no stiffening. */
#define UNSTIFFENED_BODIES 400.0F
/* A pile that gives too much only sags, but a chain flies apart. So an island that is mostly joints
 * is rationed more gently, and may always have this much. */
#define LONG_CHAIN_DEMAND 256.0F
/* What a remembered demand can fall to, and rise to, in a frame. */
#define FADING 0.93F
#define LEARNING 4.0F
/* Stiffening is kept until this little of it is needed: each change moves the bodies a little. */
#define RELEASE 0.35F

/* How far arches and overshoot may multiply a weight; and a demand that needs no such excuse. */
#define LEVERAGE 8.0F
#define UNQUESTIONED_DEMAND 4.0F
/* Joints that close a loop, as in a taut bridge, turn a little give into a lot of sag. */
#define LOOP_DEMAND 16.0F
#define SNATCH 2.0F

static float squared(float value) { return value * value; }

/* The give for each unit of load, as an acceleration. */
static float give_per_load(double duration) {
    return COMPLIANCE / 2 * squared((float)duration / REFERENCE_ITERATIONS);
}

float joint_demand(const JointState *joint, double duration) {
    float load = greater_float(joint->linear_load / (JOINT_GIVE * joint->size),
                               joint->angular_load * (1 / JOINT_TWIST));
    float pace =
        greater_float(joint->frequency * (1 / SPRING_TURN), joint->arm_spin * (1 / ARM_TURN));
    load *= give_per_load(duration);
    /* A chain that is loaded at all will be snatched, and a frame sooner than it can ask. */
    return greater_float(load > 2 ? SNATCH * load : load,
                         squared(pace * (float)duration / REFERENCE_ITERATIONS));
}

static bool is_questioned(const Island *island, float questioned) {
    return island->strain > 0.99F * questioned && (float)island->bodies <= UNSTIFFENED_BODIES;
}

/* A body crushed between things that cannot be pushed would ask for more and more, to no end. So a
 * load is believed only as far as the island's own weight and momentum could make it. */
static void weigh_islands(World *world, const Stage *stage) {
    float questioned = UNQUESTIONED_DEMAND * CONTACT_GIVE / give_per_load(stage->duration);
    bool any = false;
    for (int32_t i = 0; i < world->island_count && !any; i++) {
        any = is_questioned(&world->islands[i], questioned);
    }
    for (size_t i = 0; any && i < stage->bodies.count; i++) {
        int32_t index = stage->bodies.items[i];
        Island *island = island_with(world, index);
        const Body *body = &world->model->bodies.items[index];
        if (!is_questioned(island, questioned) || body->size == 0) continue;
        double push = vec_length(world->acceleration[index].linear) +
                      BLOW_WEIGHT * vec_length(world->motion[index].velocity) / stage->duration;
        island->supply += (float)push / body->inverse_mass;
        island->frailty = greater_float(body->inverse_mass / body->size, island->frailty);
    }
}

/* A demand is the square of the number of small steps wanted for each one that there is. */
static float demand_of_loads(const World *world, const Island *island, double duration) {
    float bodies = (float)island->bodies, weight = 2 * (float)vec_length(world->gravity);
    float carried = weight > 0 ? lesser_float(island->load / weight, bodies) : 0;
    float buckling = greater_float(1, squared(carried / SLENDER * carried / bodies));
    float per_strain = give_per_load(duration) / CONTACT_GIVE,
          contacts = island->strain * per_strain;
    float possible = LEVERAGE * island->supply * island->frailty * per_strain;
    contacts = lesser_float(contacts, greater_float(possible, UNQUESTIONED_DEMAND));
    float joints = island->joints > island->bodies ? greater_float(island->demand, 16) * LOOP_DEMAND
                                                   : island->demand;
    return greater_float(contacts * buckling, joints);
}

/* Stiffness that rose and fell with every swing of a load would pump energy into it, so a demand
 * fades slowly. It is also learnt over a few frames, so that one blow leaves little behind. */
static float remembered_demand(Island *island, float demand, int depth) {
    float past = island->past_demand;
    if (depth == 0) {
        island->past_demand = greater_float(
            FADING * past, lesser_float(demand, LEARNING * greater_float(past, 0.25F)));
    }
    return greater_float(depth == 0 ? demand : BLOW_WEIGHT * demand,
                         past / (float)(1 << 2 * depth));
}

static int stiffening_for(World *world, Island *island, const Stage *stage) {
    float bodies = (float)island->bodies, ration = 1 + squared(bodies / UNRATIONED_BODIES);
    float ceiling = ration * squared(squared(UNSTIFFENED_BODIES / bodies));
    if (2 * island->joints > island->bodies) {
        ration = 1 + bodies / UNRATIONED_BODIES;
        ceiling = ration *
                  greater_float(squared(squared(UNSTIFFENED_BODIES / bodies)), LONG_CHAIN_DEMAND);
    }
    float wanted = demand_of_loads(world, island, stage->duration);
    /* Bodies that leave a large pile must not take its demand with them. */
    island->past_demand = lesser_float(island->past_demand, ceiling);
    float demand = remembered_demand(island, lesser_float(wanted, ceiling), stage->depth);
    /* A lone contact is solved exactly, however heavy what lands on it. */
    if (island->constraints > 1) {
        float foreseen = island->foreseen_strain * give_per_load(stage->duration) / CONTACT_GIVE;
        demand = greater_float(demand, lesser_float(foreseen, ceiling));
    }
    demand /= ration;
    int most = MAX_STIFFENING - stage->depth / 2, before = island->stiffening - stage->depth;
    int doublings = 0;
    while (doublings < most && demand > (float)(1 << 2 * doublings)) doublings++;
    world->statistics.stiffening_bound_hits += demand > (float)(1 << 2 * most);
    world->statistics.rationed_islands += wanted > 4 * (float)(1 << 2 * doublings);
    bool keeps = before == doublings + 1 && before <= most &&
                 demand > squared(RELEASE) * (float)(1 << 2 * before);
    return keeps ? before : doublings;
}

static void plan_island(World *world, Island *island, const Stage *stage) {
    if (island->constraints == 0) {
        island->plan = PLAN_FLY;
        island->past_demand *= FADING;
        island->stiffening = 0;
        return;
    }
    island->plan = (uint8_t)stiffening_for(world, island, stage);
    island->stiffening = island->plan > 0 ? (uint8_t)(island->plan + stage->depth) : 0;
}

unsigned plan_bodies(World *world, const Stage *stage) {
    bool stiffens = world->model->solver.kind == PHYS2D_SUBSTEP;
    unsigned plans = 0;
    if (stiffens) weigh_islands(world, stage);
    for (int32_t i = 0; i < world->island_count; i++) {
        Island *island = &world->islands[i];
        if (stiffens && island->plan != PLAN_DEFER) plan_island(world, island, stage);
        plans |= 1U << island->plan;
    }
    for (size_t i = 0; i < stage->bodies.count; i++) {
        int32_t body = stage->bodies.items[i];
        const Island *island = island_with(world, body);
        BodyStatus *status = &world->status[body];
        world->plan[body] = island->plan;
        if (island->plan == PLAN_DEFER) continue;
        status->demand = island->past_demand;
        status->stiffening = island->stiffening;
    }
    return plans;
}
