/* penetration and tunnelling: the measures that look at pairs of solids. */
#include "analysis/tunnelling.h"

/* A resting pair wavers in its last digits. Skipping it for so little is what makes rest cheap. */
#define PENETRATION_RESOLUTION 1e-6

typedef struct {
    Solids solids;
    NearPairs near;
    Tunnelling tunnelling;
    Measure penetration;
    const char *null_reason;
} Overlap;

static bool needs_angles(const Solids *solids, const Scenario *scenario) {
    for (size_t i = 0; i < solids->list.count; i++) {
        const Solid *solid = &solids->list.items[i];
        bool turns = phys2d_body_mass(scenario->model, solid->body).inertia > 0 ||
                     scenario->scene.bodies[solid->body].angular_velocity != 0;
        if (turns && !solid->ball) return true;
    }
    return false;
}

static bool start(void *state, const Tracks *tracks) {
    Overlap *overlap = state;
    overlap->penetration = measure_zero();
    if (!solids_start(&overlap->solids, tracks)) return false;
    if (!tracks->has_angle && needs_angles(&overlap->solids, tracks->scenario))
        overlap->null_reason = "the trace has no angles";
    return near_pairs_start(&overlap->near, &overlap->solids, tracks) &&
           tunnelling_start(&overlap->tunnelling, &overlap->solids, tracks);
}

static void release(void *state) {
    Overlap *overlap = state;
    tunnelling_free(&overlap->tunnelling);
    near_pairs_free(&overlap->near);
    solids_free(&overlap->solids);
}

static void measure_pair(Overlap *overlap, const Tracks *tracks, NearPair *pair, double travelled) {
    const Solid *solids = overlap->solids.list.items;
    Separation now = solids_separation(&overlap->solids, &solids[pair->a], &solids[pair->b], 1);
    if (pair->passage != PHYS2D_NONE || pair->credit - travelled < -pair->graze)
        tunnelling_follow(&overlap->tunnelling, tracks, pair, now);
    pair->credit = now.distance + travelled;
    measure_keep_worst(&overlap->penetration,
                       measure_at(-now.distance, pair->body_b, pair->body_a, tracks->frame));
}

static bool add(void *state, const Tracks *tracks) {
    Overlap *overlap = state;
    if (overlap->null_reason) return true;
    if (!near_pairs_update(&overlap->near, tracks)) return false;
    if (overlap->near.overflowed) overlap->null_reason = "too many pairs of shapes come near";
    NearPair *pairs = overlap->near.list.items;
    for (size_t i = 0, count = overlap->near.list.count; i < count; i++) {
        NearPair *pair = &pairs[i];
        double travelled = tracks->of[pair->body_a].odometer + tracks->of[pair->body_b].odometer;
        double record = overlap->penetration.value * (1 + PENETRATION_RESOLUTION);
        if (travelled - pair->credit > lesser(record, pair->graze) || pair->passage != PHYS2D_NONE)
            measure_pair(overlap, tracks, pair, travelled);
    }
    return tunnelling_end_frame(&overlap->tunnelling, tracks);
}

static void report(const void *state, const Tracks *tracks, Measures *measures) {
    (void)tracks;
    const Overlap *overlap = state;
    const char *reason = overlap->null_reason;
    measures->of[MEASURE_PENETRATION] = reason ? measure_null(reason) : overlap->penetration;
    measures->of[MEASURE_TUNNELLING] = reason ? measure_null(reason) : overlap->tunnelling.count;
    measures->undecided_crossings = reason ? measure_null(reason) : overlap->tunnelling.undecided;
}

const Gauge overlap_gauge = {sizeof(Overlap), start, add, report, release};
