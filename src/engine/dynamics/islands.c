#include "engine/dynamics/islands.h"
#include "engine/support/assert.h"

/* The Courant number, for a whole frame, of a contact that moves a hundredth of its size. */
#define SLIDING_COURANT 0.02F

static void join_ends(int32_t dynamic_count, const LinkArray *links, int32_t *parent) {
    for (size_t i = 0, count = links->count; i < count; i++) {
        int32_t a = links->items[i].a, b = links->items[i].b;
        if (higher_of(a, b) < dynamic_count) unite(parent, a, b);
    }
}

static void add_effort(const Effort *effort, Effort *sum) {
    sum->error = greater_float(effort->error, sum->error);
    sum->give = greater_float(effort->give, sum->give);
    sum->excused = greater_float(effort->excused, sum->excused);
    sum->debt = greater_float(effort->debt, sum->debt);
    sum->balanced = effort->balanced == sum->balanced ? sum->balanced : 0;
    sum->disturbed = higher_of(effort->disturbed, sum->disturbed);
    sum->confidence = lesser_float(effort->confidence, sum->confidence);

    if (effort->patience < sum->patience) sum->patience = effort->patience;
    if (effort->quiet < sum->quiet) sum->quiet = effort->quiet;
    sum->solved |= effort->solved;
}

static void add_support(const State *state, int32_t body, Island *island) {
    island->supports++;
    island->turning |= state->motion[body].spin != 0;
    bool moving = is_moving(&state->motion[body]),
         moved = state->cache.effort[body].disturbed == state->frame;
    if (moving || moved) island->effort.balanced = 0;
    if (moved && !moving) island->effort.excused = UNBOUNDED;
}

/* Turns parents into numbers. A body's parent comes before it, and so already has its number. */
static void number_islands(const Stage *stage, const Effort *effort, Islands *islands) {
    int32_t count = 0, *numbers = islands->island_of;
    Island *items = islands->items;
    for (size_t i = 0; i < stage->bodies.count; i++) {
        int32_t body = stage->bodies.items[i];
        ASSERT(numbers[body] <= body && (i == 0 || stage->bodies.items[i - 1] < body));
        if (numbers[body] == body) {
            numbers[body] = count;
            items[count++] = (Island){.first = body,
                                      .bodies = 1,
                                      .direct_bodies = effort[body].direct,
                                      .effort = effort[body]};
            continue;
        }
        Island *island = &items[numbers[body] = numbers[numbers[body]]];
        island->bodies++;
        island->direct_bodies += effort[body].direct;
        add_effort(&effort[body], &island->effort);
    }
    islands->count = count;
}

typedef struct {
    const Model *model;
    const State *state;
    const Acceleration *acceleration;
    double duration;
    float sliding_courant;
} Census;

/* Against a support, the Courant number also counts what forces would make of a free body. */
static bool slides_on_support(const Census *census, const Link *link) {
    int32_t body = lower_of(link->a, link->b);
    Vec push = census->acceleration[body].linear;
    double fall = (fabs(push.x) + fabs(push.y)) * census->duration * census->duration / 2;
    return (link->courant - census->sliding_courant) * STAGE_TRAVEL *
               census->model->bodies.items[body].size >
           fall;
}

static bool pivots(const Census *census, int32_t index) {
    const Body *body = &census->model->bodies.items[index];
    double travel = fabs(census->state->motion[index].spin) * census->duration * body->radius;
    return 2 * body->radius > 1.001F * body->size &&
           travel > census->sliding_courant * STAGE_TRAVEL * body->size;
}

/* Takes links for as long as they belong to one island, so that its totals can stay in registers.
 * Returns the first that does not. */
static const Link *add_contacts(const Census *census, const Link *first, const Link *end,
                                Islands *islands) {
    const int32_t *numbers = islands->island_of, dynamic_count = census->model->dynamic_count;
    int32_t number = numbers[lower_of(first->a, first->b)], sliding = 0, springy = 0;
    ASSERT(number >= 0 && number < islands->count);
    Island *island = &islands->items[number];
    float courant = island->courant, sliding_courant = census->sliding_courant;
    const Link *link = first;
    for (; link < end && numbers[lower_of(link->a, link->b)] == number; link++) {
        bool slides = link->near & (link->courant > sliding_courant);
        if (higher_of(link->a, link->b) >= dynamic_count) {
            add_support(census->state, higher_of(link->a, link->b), island);
            slides = slides && slides_on_support(census, link);
            island->pivoting |= link->near && pivots(census, lower_of(link->a, link->b));
        }
        courant = greater_float(link->courant, courant);
        sliding += slides;
        springy += link->springy;
    }
    island->constraints += (int32_t)(link - first);
    island->sliding += sliding;
    island->springy += springy;
    island->courant = courant;
    return link;
}

/* A motor newly set counts as a contact at the speed that it may give: dv T / (STAGE_TRAVEL size).
 */
static void add_motor(const Model *model, const Acceleration *acceleration, int32_t body,
                      double duration, Island *island) {
    if (!is_dynamic(model, body) || acceleration[body].motor_delta_v == 0) return;
    double speed = acceleration[body].motor_delta_v, size = model->bodies.items[body].size;
    if (size == 0) return;
    island->courant =
        greater_float((float)(speed * duration / (STAGE_TRAVEL * size)), island->courant);
}

/* As `add_contacts`, which must have come first. */
static const Link *add_joints(const Census *census, const Link *first, const Link *end,
                              Islands *islands) {
    const Model *model = census->model;
    const int32_t *numbers = islands->island_of, dynamic_count = model->dynamic_count;
    int32_t number = numbers[lower_of(first->a, first->b)];
    Island *island = &islands->items[number];
    bool coupled = false, frictionless = false;
    const Link *link = first;
    for (; link < end && numbers[lower_of(link->a, link->b)] == number; link++) {
        coupled |= link->group % KINDS_PER_COLOUR == COUPLING;
        if (higher_of(link->a, link->b) >= dynamic_count)
            add_support(census->state, higher_of(link->a, link->b), island);
        if (census->state->joint_status[link->item].motor.max_effort > 0) {
            add_motor(model, census->acceleration, link->a, census->duration, island);
            add_motor(model, census->acceleration, link->b, census->duration, island);
        } else {
            frictionless |= island->sliding == 0 || !model->joints.items[link->item].has_limit;
        }
    }
    island->constraints += (int32_t)(link - first);
    island->joints += (int32_t)(link - first);
    island->coupled |= coupled;
    island->frictionless |= frictionless;
    return link;
}

void find_islands(const Model *model, const Stage *stage, const LinkArray *contacts,
                  const State *state, const Acceleration *acceleration, Islands *islands) {
    for (size_t i = 0; i < stage->bodies.count; i++)
        islands->island_of[stage->bodies.items[i]] = stage->bodies.items[i];
    join_ends(model->dynamic_count, contacts, islands->island_of);
    join_ends(model->dynamic_count, &stage->joints, islands->island_of);
    number_islands(stage, state->cache.effort, islands);
    const Census census = {model, state, acceleration, stage->duration,
                           SLIDING_COURANT / (float)(1 << stage->depth)};
    const Link *links = contacts->items;
    for (size_t done = 0, count = contacts->count; done < count;)
        done = (size_t)(add_contacts(&census, links + done, links + count, islands) - links);
    links = stage->joints.items;
    for (size_t done = 0, count = stage->joints.count; done < count;)
        done = (size_t)(add_joints(&census, links + done, links + count, islands) - links);
    for (size_t i = 0; model->has_rockers && i < stage->bodies.count; i++) {
        int32_t body = stage->bodies.items[i];
        Island *island = &islands->items[islands->island_of[body]];
        island->turning |=
            model->bodies.items[body].rocks && island->joints == 0 && island->supports > 0;
    }
}

void raise_courants(const LinkArray *links, Islands *islands) {
    for (size_t i = 0; i < links->count; i++) {
        Island *island =
            &islands->items[islands->island_of[lower_of(links->items[i].a, links->items[i].b)]];
        island->courant = greater_float(links->items[i].courant, island->courant);
    }
}

void plan_bodies(const Stage *stage, Islands *islands) {
    const Islands own = *islands; /* which no store of a plan can alias */
    const IndexArray bodies = stage->bodies;
    unsigned plans = 0;
    for (Island *island = own.items; island < own.items + own.count; island++) {
        if (island->plan == PLAN_NONE) island->plan = PLAN_SOLVE;
        ASSERT(island->plan < 32 && (island->plan != PLAN_FLY || island->constraints == 0));
        plans |= 1U << island->plan;
    }
    for (size_t i = 0; i < bodies.count; i++) {
        const Island *island = island_with(&own, bodies.items[i]);

        own.plan[bodies.items[i]] = island->plan;
    }
    islands->plans = plans;
}
