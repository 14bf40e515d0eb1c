/* Islands: bodies that touch or are joined. Every choice of extra work is made from one island
 * alone, so nothing elsewhere in the scene can change it. */
#include "engine/dynamics/dynamics.h"

enum { LINKS_WORTH_SHARING = 1000 };

static void join_ends(World *world, const LinkArray *links) {
    int32_t dynamic_count = world->model->dynamic_count, *parent = world->island_of;
    for (size_t i = 0, count = links->count; i < count; i++) {
        int32_t a = links->items[i].a, b = links->items[i].b;
        if (higher_of(a, b) < dynamic_count) unite(parent, a, b);
    }
}

/* A body's parent comes before it, and so already has its number. */
static void number_islands(World *world, const Stage *stage) {
    int32_t count = 0, *numbers = world->island_of;
    Island *islands = world->islands;
    for (size_t i = 0; i < stage->bodies.count; i++) {
        int32_t body = stage->bodies.items[i];
        const BodyStatus *status = &world->status[body];
        if (numbers[body] == body) {
            numbers[body] = count;
            islands[count++] = (Island){.first = body,
                                        .bodies = 1,
                                        .past_demand = status->demand,
                                        .stiffening = status->stiffening};
            continue;
        }
        Island *island = &islands[numbers[body] = numbers[numbers[body]]];
        island->bodies++;
        if (status->demand > island->past_demand) island->past_demand = status->demand;
        if (status->stiffening > island->stiffening) island->stiffening = status->stiffening;
    }
    world->island_count = count;
}

static void check_pressing(World *world, const Link *link) {
    const Contact *contact = &world->contacts.items[link->item];
    float depth = -lesser_float(contact->gap[0], contact->gap[1]);
    if (link->haste > PRESSING_HASTE || depth > PRESSING_DEPTH * contact->size)
        raise_alarm(world, lower_of(link->a, link->b), PRESSED);
}

/* Takes links for as long as they belong to one island, so that its totals can stay in registers.
 * Returns the first that does not. */
static const Link *add_contacts(World *world, const Link *first, const Link *end) {
    const int32_t *numbers = world->island_of, dynamic_count = world->model->dynamic_count;
    const Body *bodies = world->model->bodies.items;
    int32_t number = numbers[lower_of(first->a, first->b)];
    Island *island = &world->islands[number];
    float haste = island->haste, strain = island->strain, load = island->load;
    float least_strain = -island->foreseen_strain;
    const Link *link = first;
    for (; link < end && numbers[lower_of(link->a, link->b)] == number; link++) {
        haste = greater_float(link->haste, haste);
        strain = greater_float(link->strain, strain);
        least_strain = lesser_float(link->strain, least_strain);
        load = greater_float(link->strain * bodies[lower_of(link->a, link->b)].size, load);
        if (higher_of(link->a, link->b) >= dynamic_count) check_pressing(world, link);
    }
    island->constraints += (int32_t)(link - first);
    island->haste = haste;
    island->strain = strain;
    island->foreseen_strain = -least_strain;
    island->load = load;
    return link;
}

static void add_lurch(const World *world, Island *island, int32_t body, double duration) {
    if (!is_dynamic(world->model, body) || world->acceleration[body].lurch == 0) return;
    double lurch = world->acceleration[body].lurch, size = world->model->bodies.items[body].size;
    if (size == 0) return;
    island->haste = greater_float((float)(lurch * duration / (STAGE_TRAVEL * size)), island->haste);
}

static void add_joints(World *world, const Stage *stage) {
    for (size_t i = 0; i < stage->joints.count; i++) {
        const Link *joint = &stage->joints.items[i];
        Island *island = island_with(world, lower_of(joint->a, joint->b));
        island->constraints++;
        island->joints++;
        island->demand = greater_float(joint_demand(&world->joints[joint->item], stage->duration),
                                       island->demand);
        add_lurch(world, island, joint->a, stage->duration);
        add_lurch(world, island, joint->b, stage->duration);
    }
}

void find_islands(World *world, const Stage *stage) {
    for (size_t i = 0; i < stage->bodies.count; i++) {
        world->island_of[stage->bodies.items[i]] = stage->bodies.items[i];
    }
    join_ends(world, &world->links);
    join_ends(world, &stage->joints);
    number_islands(world, stage);
    const Link *links = world->links.items;
    for (size_t done = 0, count = world->links.count; done < count;) {
        done = (size_t)(add_contacts(world, links + done, links + count) - links);
    }
    add_joints(world, stage);
}

typedef struct {
    World *world;
    const Stage *stage;
} Study;

static void study_parts(void *context, size_t begin, size_t end) {
    const Study *study = context;
    if (begin == 0) find_islands(study->world, study->stage);
    if (end == 2) colour_links(study->world, study->stage, &study->world->links);
}

/* Neither can be shared out, but they can run side by side. */
void study_graph(World *world, const Stage *stage) {
    Pool *pool = world->links.count < LINKS_WORTH_SHARING ? NULL : world->pool;
    pool_run(pool, study_parts, &(Study){world, stage}, 2, 1);
}
