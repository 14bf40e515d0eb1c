#include "analysis/tracks.h"

#include "base/utf8.h"
#include "trace/live.h"

#include <stdlib.h>

/* Far beyond any real state, yet small enough that products of states stay finite. */
#define LARGEST_STATE 1e50
/* Wrapped angles lie in [-pi, pi] or [0, 2 pi], give or take their rounding. */
#define LARGEST_WRAPPED_ANGLE (2 * PI + 0.06)

static void measure_reach(Track *track, const phys2d_model *model, int32_t body) {
    for (int32_t i = 0, count = phys2d_piece_count(model, body); i < count; i++) {
        phys2d_piece piece = phys2d_get_piece(model, body, i);
        for (int32_t k = 0; k < piece.vertex_count; k++) {
            double arm = vec_distance(piece.vertices[k], track->local_center);
            track->swing = greater(track->swing, arm);
            track->reach = greater(track->reach, arm + piece.radius);
        }
    }
}

static void place(Track *track, Vec origin, double angle) {
    track->origin = track->now.center = origin;
    track->now.angle = angle;
    if (track->local_center.x != 0 || track->local_center.y != 0)
        track->now.center = vec_add(origin, vec_rotate(track->local_center, track_rotation(track)));
}

static void start_track(Track *track, const Scenario *scenario, int32_t index) {
    const phys2d_body *body = &scenario->scene.bodies[index];
    bool fixed = body->type == PHYS2D_STATIC;
    *track = (Track){.rotation = {1, 0},
                     .local_center = phys2d_body_mass(scenario->model, index).center,
                     .seen_frame = PHYS2D_NONE,
                     .dynamic = body->type == PHYS2D_DYNAMIC,
                     .present = fixed && body->spawn == 0,
                     .continued = fixed};
    measure_reach(track, scenario->model, index);
    place(track, body->position, body->angle);
    if (!fixed) {
        track->now.velocity = body->velocity;
        track->now.omega = body->angular_velocity;
    }
    track->before = track->now;
}

static int compare_actions(const void *left, const void *right) {
    const phys2d_action *a = *(const phys2d_action *const *)left;
    const phys2d_action *b = *(const phys2d_action *const *)right;
    return a->frame != b->frame ? (a->frame > b->frame) - (a->frame < b->frame) : (a > b) - (a < b);
}

static bool relocates(const phys2d_action *action) {
    return action->type == PHYS2D_SET_POSITION || action->type == PHYS2D_SET_ANGLE ||
           action->type == PHYS2D_REMOVE_BODY;
}

static bool is_static(const Tracks *tracks, int32_t body) {
    return !tracks->of[body].dynamic && tracks->scenario->scene.bodies[body].type == PHYS2D_STATIC;
}

static bool is_solid(const phys2d_body *body) {
    for (int32_t i = 0; i < body->shape_count; i++)
        if (!body->shapes[i].trigger) return true;
    return false;
}

static void allow_for(Tracks *tracks, const phys2d_action *action) {
    tracks->doubts_gravity |= action->type == PHYS2D_SET_GRAVITY;
    if (!relocates(action)) return;
    Track *track = &tracks->of[action->body];
    if (is_static(tracks, action->body)) {
        tracks->doubts_scenery |= is_solid(&tracks->scenario->scene.bodies[action->body]);
        track->present = false; /* it is left out, and not judged where it may no longer be */
        track->seen_frame = 0;
    }
    track->may_vanish |= action->type == PHYS2D_REMOVE_BODY;
    if (action->type == PHYS2D_SET_POSITION) track->may_jump = action;
}

static bool list_actions(Tracks *tracks) {
    const phys2d_scene *scene = &tracks->scenario->scene;
    for (int32_t i = 0; i < scene->action_count; i++) {
        const phys2d_action *action = &scene->actions[i];
        if (relocates(action)) tracks->of[action->body].continued = false;
        if (action->cue != PHYS2D_NONE && !tracks->world) allow_for(tracks, action);
        if (action->cue == PHYS2D_NONE && !array_push(&tracks->actions, action)) return false;
    }
    if (tracks->actions.count > 1)
        qsort(tracks->actions.items, tracks->actions.count, sizeof *tracks->actions.items,
              compare_actions);
    return true;
}

static int falling(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a < b) - (a > b);
}

static int rising(const void *a, const void *b) {
    return *(const int32_t *)a - *(const int32_t *)b;
}

void sort_indices(int32_t *items, size_t count) {
    size_t sorted = 1;
    while (sorted < count && items[sorted - 1] <= items[sorted]) sorted++;
    if (sorted < count) qsort(items, count, sizeof *items, rising);
}

static void make_current(Tracks *tracks, int32_t body) {
    if (!tracks->of[body].listed) tracks->current.items[tracks->current.count++] = body;
    tracks->of[body].listed = true;
}

static bool list_changing(Tracks *tracks) {
    const Scenario *scenario = tracks->scenario;
    for (int32_t i = 0; i < scenario->scene.body_count; i++) {
        tracks->some_body_turns |= phys2d_body_mass(scenario->model, i).inertia > 0;
        if (tracks->of[i].present && tracks->of[i].continued) continue;
        tracks->of[i].slot = (int32_t)tracks->changing.count;
        if (!array_push(&tracks->changing, i)) return false;
    }
    if (!array_reserve(&tracks->current, tracks->changing.count)) return false;
    for (size_t i = 0; i < tracks->changing.count; i++) {
        int32_t body = tracks->changing.items[i], spawn = scenario->scene.bodies[body].spawn;
        if (spawn == 0)
            make_current(tracks, body);
        else if (!array_push(&tracks->spawns, (uint64_t)spawn << 32 | (uint32_t)body))
            return false;
    }
    if (tracks->spawns.count > 1)
        qsort(tracks->spawns.items, tracks->spawns.count, sizeof(uint64_t), falling);
    return true;
}

bool tracks_start(Tracks *tracks, const Scenario *scenario, const FrameSource *source) {
    const bool *has = source->has_field;
    *tracks = (Tracks){.scenario = scenario,
                       .world = live_world(source),
                       .known_joint_error = INFINITY,
                       .from = source->from,
                       .first_sleep_frame = PHYS2D_NONE,
                       .gravity = scenario->scene.gravity,
                       .has_velocity = has[FIELD_VX] && has[FIELD_VY],
                       .has_omega = has[FIELD_OMEGA],
                       .has_angle = has[FIELD_ANGLE],
                       .has_sleeping = has[FIELD_SLEEPING],
                       .rounding = decimal_unit(source->precision),
                       .label = source->label};
    tracks->may_wrap = !source->never_wraps;
    int32_t count = scenario->scene.body_count;
    tracks->of = calloc((size_t)count + 1, sizeof *tracks->of);
    if (!tracks->of) return false;
    for (int32_t i = 0; i < count; i++) start_track(&tracks->of[i], scenario, i);
    return list_actions(tracks) && list_changing(tracks);
}

void tracks_free(Tracks *tracks) {
    free(tracks->of);
    array_free(&tracks->changing);
    array_free(&tracks->current);
    array_free(&tracks->spawns);
    array_free(&tracks->actions);
    array_free(&tracks->body_named);
    names_free(&tracks->ids);
}

static bool names_are_ours(const Tracks *tracks, const Frame *frame) {
    return frame->names == tracks->scenario->body_ids;
}

int32_t tracks_body_of_row(const Tracks *tracks, const Frame *frame, size_t row) {
    int32_t name = frame->bodies[row];
    return names_are_ours(tracks, frame) ? name : tracks->body_named.items[name];
}

static bool match_names(Tracks *tracks, const Frame *frame, Failure *failure) {
    const Scenario *scenario = tracks->scenario;
    if (names_are_ours(tracks, frame)) return true;
    for (size_t i = tracks->ids.list.count; i < (size_t)scenario->scene.body_count; i++)
        if (names_add(&tracks->ids, scenario->body_ids[i]) == NAME_NONE)
            return fail_out_of_memory(failure);
    for (size_t i = tracks->body_named.count; i < frame->name_count; i++) {
        int32_t body = names_find(&tracks->ids, frame->names[i]);
        if (body == NAME_NONE)
            return fail(failure, "%s: frame %d has a body \"%s\", which %s does not%s",
                        tracks->label, frame->number, frame->names[i], scenario->path,
                        utf8_advice(frame->names[i]));
        if (!array_push(&tracks->body_named, body)) return fail_out_of_memory(failure);
    }
    return true;
}

static void count_frame(Tracks *tracks, int32_t number) {
    if (tracks->frames_seen++ == 0) tracks->first_frame = tracks->frame = number;
    tracks->previous_frame = tracks->frame;
    tracks->frame = number;
    int32_t gap = number - tracks->previous_frame;
    if (gap > tracks->widest_gap) tracks->widest_gap = gap;
    tracks->seconds = gap * tracks->scenario->scene.dt;
    tracks->window_frames_seen += tracks_in_window(tracks);
}

static void renew_current(Tracks *tracks) {
    size_t kept = 0;
    for (size_t i = 0; i < tracks->current.count; i++) {
        Track *track = &tracks->of[tracks->current.items[i]];
        track->listed = track->present || tracks->frames_seen == 1;
        track->continued = false;
        if (track->listed) tracks->current.items[kept++] = tracks->current.items[i];
    }
    tracks->current.count = kept;
    for (; tracks->spawns.count > 0; tracks->spawns.count--) {
        uint64_t next = tracks->spawns.items[tracks->spawns.count - 1];
        if (next >> 32 > (uint64_t)tracks->frame) break;
        make_current(tracks, (int32_t)(next & INT32_MAX));
    }
}

/* A static body is in no frame, so the scenario says when it comes. Others wait for their row. */
static void age_tracks(Tracks *tracks) {
    renew_current(tracks);
    for (size_t i = 0; i < tracks->current.count; i++) {
        int32_t body = tracks->current.items[i];
        Track *track = &tracks->of[body];
        track->before = track->now;
        track->continued = track->present;
        if (!is_static(tracks, body)) {
            track->present = false;
        } else if (track->seen_frame == PHYS2D_NONE &&
                   tracks->scenario->scene.bodies[body].spawn <= tracks->frame) {
            track->present = true;
            track->seen_frame = tracks->frame;
        }
    }
}

static void add_travel(Track *track) {
    track->step = vec_length(track_shift(track));
    track->odometer += track->step + track->swing * fabs(track_turn(track));
}

void tracks_apply_action(Tracks *tracks, const phys2d_action *action) {
    tracks->acted = true;
    if (action->type == PHYS2D_SET_GRAVITY) tracks->gravity = action->vector;
    if (!relocates(action)) return;
    Track *track = &tracks->of[action->body];
    track->continued = false;
    if (!is_static(tracks, action->body)) return;
    if (action->type == PHYS2D_REMOVE_BODY) track->present = false;
    if (action->type == PHYS2D_SET_POSITION) place(track, action->vector, track->now.angle);
    if (action->type == PHYS2D_SET_ANGLE) place(track, track->origin, action->scalar);
    add_travel(track);
}

/* The schedule gives the actions with no cue, and only a live world the others. */
static void apply_actions(Tracks *tracks) {
    tracks->acted = !tracks->world && tracks->scenario->scene.cue_count > 0;
    for (; tracks->next_action < tracks->actions.count; tracks->next_action++) {
        const phys2d_action *action = tracks->actions.items[tracks->next_action];
        if (action->frame >= tracks->frame) break;
        tracks_apply_action(tracks, action);
    }
    size_t count = 0;
    const phys2d_deed *deeds = tracks->world ? phys2d_deeds(tracks->world, &count) : NULL;
    for (size_t i = 0; i < count; i++) {
        const phys2d_action *action = &tracks->scenario->scene.actions[deeds[i].action];
        if (action->cue != PHYS2D_NONE) tracks_apply_action(tracks, action);
    }
}

/* Only a live world can say what cues did in the frames that were left out. */
static void catch_up(Tracks *tracks) {
    for (size_t i = 0; i < tracks->next_action; i++) {
        const phys2d_action *action = tracks->actions.items[i];
        if (action->type == PHYS2D_REMOVE_BODY) tracks->of[action->body].seen_frame = action->frame;
    }
    if (tracks->world) tracks->gravity = phys2d_gravity(tracks->world);
    for (size_t i = 0; i < tracks->current.count; i++) {
        int32_t body = tracks->current.items[i];
        Track *track = &tracks->of[body];
        if (tracks->world || track->may_vanish) track->seen_frame = 0;
        if (!tracks->world || !is_static(tracks, body)) continue;
        phys2d_body_state state = phys2d_get_body(tracks->world, body);
        place(track, (Vec){state.x, state.y}, state.angle);
        track->present = state.alive;
        track->continued = false;
    }
}

/* A body that a cue may put somewhere has been, if it is now far nearer there than to where it was.
 */
static bool has_jumped(const Track *track, Vec origin) {
    return track->may_jump &&
           2 * vec_distance(origin, track->may_jump->vector) < vec_distance(origin, track->origin);
}

/* Until some angle shows that the trace does not wrap, takes the turn that fits the spin best. */
static double unwrap(Tracks *tracks, Track *track, const phys2d_body_state *state) {
    if (!tracks->has_angle) return track->now.angle;
    if (fabs(state->angle) > LARGEST_WRAPPED_ANGLE) tracks->may_wrap = false;
    /* At a late start, the scenario's angle is no guide. */
    if (tracks->may_wrap && (tracks->from == 0 || tracks->frame > tracks->first_frame)) {
        double omega = (track->now.omega + (tracks->has_omega ? state->omega : 0)) / 2;
        double turn = track->continued && tracks->has_omega ? omega * tracks->seconds : 0;
        double miss = track->now.angle + turn - state->angle;
        if (fabs(miss - track->whole_turns) > PI)
            track->whole_turns = 2 * PI * floor(miss / (2 * PI) + 0.5);
    }
    return state->angle + track->whole_turns;
}

static void follow(Tracks *tracks, Track *track, const phys2d_body_state *state) {
    if (has_jumped(track, (Vec){state->x, state->y})) track->continued = false;
    place(track, (Vec){state->x, state->y}, unwrap(tracks, track, state));
    add_travel(track);
    track->present = true;
    track->sleeping = state->sleeping;
    track->seen_frame = tracks->frame;
    if (tracks->has_velocity)
        track->now.velocity = (Vec){state->vx, state->vy};
    else if (track->continued)
        track->now.velocity = vec_scale(track_shift(track), 1 / tracks->seconds);
    if (tracks->has_omega)
        track->now.omega = state->omega;
    else if (track->continued)
        track->now.omega = track_turn(track) / tracks->seconds;
    if (state->sleeping && tracks->first_sleep_frame == PHYS2D_NONE)
        tracks->first_sleep_frame = tracks->frame;
}

static bool is_finite(const phys2d_body_state *state) {
    return fabs(state->x) + fabs(state->y) + fabs(state->angle) + fabs(state->vx) +
               fabs(state->vy) + fabs(state->omega) <
           LARGEST_STATE;
}

bool tracks_add(Tracks *tracks, const Frame *frame, Failure *failure) {
    if (frame->number < 0 || (tracks->frames_seen > 0 && frame->number <= tracks->frame))
        return fail(failure, "%s: frame %d is out of order", tracks->label, frame->number);
    if (!match_names(tracks, frame, failure)) return false;
    count_frame(tracks, frame->number);
    age_tracks(tracks);
    apply_actions(tracks);
    if (tracks->frames_seen == 1 && tracks->from > 0) catch_up(tracks);
    for (size_t row = 0; row < frame->count; row++) {
        int32_t body = tracks_body_of_row(tracks, frame, row);
        if (!is_finite(&frame->states[row]))
            return fail(failure, "%s: frame %d: the state of \"%s\" is not finite, or is past %g",
                        tracks->label, frame->number, tracks->scenario->body_ids[body],
                        LARGEST_STATE);
        if (is_static(tracks, body)) continue;
        if (!tracks->of[body].listed) tracks->of[body].before = tracks->of[body].now;
        make_current(tracks, body);
        follow(tracks, &tracks->of[body], &frame->states[row]);
    }
    sort_indices(tracks->current.items, tracks->current.count);
    return true;
}

int32_t tracks_missing_bodies(const Tracks *tracks) {
    int32_t missing = 0;
    for (size_t i = 0; i < tracks->changing.count; i++) {
        int32_t body = tracks->changing.items[i];
        missing += tracks->of[body].seen_frame == PHYS2D_NONE &&
                   tracks->scenario->scene.bodies[body].spawn <= tracks->frame;
    }
    return missing;
}
