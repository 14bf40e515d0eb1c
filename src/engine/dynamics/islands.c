/* Islands: bodies that touch or are joined. Every choice of extra work is made from one island
 * alone, so nothing elsewhere in the scene can change it. */
#include "engine/dynamics/dynamics.h"

enum { LINKS_WORTH_SHARING = 1000 };

static void add_contacts(World *world) {
    int32_t dynamic_count = world->model->dynamic_count, *parent = world->island_of;
    Island *islands = world->islands;
    for (size_t i = 0, count = world->links.count; i < count; i++) {
        const Link *link = &world->links.items[i];
        int32_t body = lower_of(link->a, link->b), other = higher_of(link->a, link->b);
        Island *island = &islands[body];
        island->constraints++;
        island->haste = greater_float(link->haste, island->haste);
        island->strain = greater_float(link->strain, island->strain);
        island->foreseen_strain = greater_float(-link->strain, island->foreseen_strain);
        if (other < dynamic_count) {
            unite(parent, body, other);
            continue;
        }
        const Contact *contact = &world->contacts.items[link->item];
        float depth = -lesser_float(contact->gap[0], contact->gap[1]);
        if (link->haste > PRESSING_HASTE || depth > PRESSING_DEPTH * contact->size)
            raise_alarm(world, body, PRESSED);
    }
}

static void add_lurch(World *world, int32_t body, double duration) {
    double lurch = world->acceleration[body].lurch, size = world->model->bodies.items[body].size;
    if (lurch == 0 || size == 0) return;
    Island *island = &world->islands[body];
    island->haste = greater_float((float)(lurch * duration / (STAGE_TRAVEL * size)), island->haste);
}

static void add_joints(World *world, const Stage *stage) {
    for (size_t i = 0; i < stage->joints.count; i++) {
        const Link *joint = &stage->joints.items[i];
        int32_t body = lower_of(joint->a, joint->b), other = higher_of(joint->a, joint->b);
        Island *island = &world->islands[body];
        island->constraints++;
        island->joints++;
        island->demand = greater_float(joint_demand(&world->joints[joint->item], stage->duration),
                                       island->demand);
        add_lurch(world, body, stage->duration);
        if (!is_dynamic(world->model, other)) continue;
        add_lurch(world, other, stage->duration);
        unite(world->island_of, body, other);
    }
}

static void absorb(Island *whole, const Island *part) {
    whole->bodies += part->bodies;
    whole->constraints += part->constraints;
    whole->joints += part->joints;
    whole->haste = greater_float(part->haste, whole->haste);
    whole->strain = greater_float(part->strain, whole->strain);
    whole->foreseen_strain = greater_float(part->foreseen_strain, whole->foreseen_strain);
    whole->load = greater_float(part->load, whole->load);
    whole->past_demand = greater_float(part->past_demand, whole->past_demand);
    whole->demand = greater_float(part->demand, whole->demand);
    whole->stiffening = part->stiffening > whole->stiffening ? part->stiffening : whole->stiffening;
}

void find_islands(World *world, const Stage *stage) {
    for (size_t i = 0; i < stage->bodies.count; i++) {
        int32_t body = stage->bodies.items[i];
        world->island_of[body] = body;
        world->islands[body] = (Island){.bodies = 1,
                                        .past_demand = world->status[body].demand,
                                        .stiffening = world->status[body].stiffening};
    }
    float most_haste = 0, most_strain = 0;
    add_contacts(world);
    add_joints(world, stage);
    for (size_t i = 0; i < stage->bodies.count; i++) {
        int32_t body = stage->bodies.items[i];
        int32_t first = world->island_of[body] = world->island_of[world->island_of[body]];
        Island *own = &world->islands[body];
        own->load = own->strain * world->model->bodies.items[body].size;
        most_haste = greater_float(own->haste, most_haste);
        most_strain = greater_float(own->strain, most_strain);
        if (first != body) absorb(&world->islands[first], own);
    }
    world->most_haste = most_haste;
    world->most_strain = most_strain;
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
