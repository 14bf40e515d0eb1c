#include "sweep/reference.h"

#include "base/number.h"
#include "base/utf8.h"
#include "trace/reader.h"

#include <math.h>
#include <string.h>
#include <xxhash.h>

typedef struct {
    Reference *reference;
    FrameSource *source;
    const Scenario *scenario;
    int32_t only;
    ARRAY(int32_t) kept_as; /* for each of the file's names; NAME_NONE if it is left out */
} Loading;

/* The only dynamic body, or else the only one that moves at all. */
static int32_t sole_body(const phys2d_scene *scene) {
    int32_t count[2] = {0}, last[2] = {0};
    for (int32_t i = 0; i < scene->body_count; i++) {
        if (scene->bodies[i].type == PHYS2D_STATIC) continue;
        bool dynamic = scene->bodies[i].type == PHYS2D_DYNAMIC;
        count[dynamic]++;
        last[dynamic] = i;
    }
    bool dynamic = count[true] > 0;
    return count[dynamic] == 1 ? last[dynamic] : PHYS2D_NONE;
}

static bool learn_name(Loading *loading, const char *name, Failure *failure) {
    const Scenario *scenario = loading->scenario;
    const char *label = loading->source->label;
    int32_t body = scenario_find_body(scenario, name), kept = NAME_NONE;
    bool chosen = loading->only != PHYS2D_NONE;
    if (loading->source->nameless) {
        body = chosen ? loading->only : sole_body(&scenario->scene);
        if (body == PHYS2D_NONE)
            return fail(failure, "%s names no body: say with --body which was measured", label);
    }
    if (body == PHYS2D_NONE && !chosen)
        return fail(failure, "%s has a body \"%.100s\", which the scenario lacks%s", label, name,
                    utf8_advice(name));
    if ((!chosen || body == loading->only) && scenario->scene.bodies[body].type != PHYS2D_STATIC) {
        kept = names_add(&loading->reference->bodies, scenario->body_ids[body]);
        if (kept == NAME_NONE) return fail_out_of_memory(failure);
    }
    return array_push(&loading->kept_as, kept) || fail_out_of_memory(failure);
}

static bool add_frame(Loading *loading, const Frame *frame, Failure *failure) {
    Reference *reference = loading->reference;
    const char *label = loading->source->label;
    while (loading->kept_as.count < frame->name_count)
        if (!learn_name(loading, frame->names[loading->kept_as.count], failure)) return false;
    for (size_t row = 0; loading->kept_as.items && row < frame->count; row++) {
        Sample sample = {frame->time, frame->states[row].x, frame->states[row].y,
                         loading->kept_as.items[frame->bodies[row]]};
        if (sample.body == NAME_NONE) continue;
        if (!isfinite(sample.x) || !isfinite(sample.y))
            return fail(failure, "%s: the position at %s s is not finite", label,
                        number_brief(sample.time, 9).text);
        if (reference->samples.count == REFERENCE_MAX_SAMPLES)
            return fail(failure, "%s has more than %d rows; thin it, or choose a body with --body",
                        label, REFERENCE_MAX_SAMPLES);
        if (!array_push(&reference->samples, sample)) return fail_out_of_memory(failure);
    }
    return true;
}

static bool check_overlap(const Loading *loading, Failure *failure) {
    Reference *reference = loading->reference;
    const Sample *samples = reference->samples.items;
    size_t count = reference->samples.count;
    const char *label = loading->source->label;
    if (!count)
        return fail(failure, "%s has no position of %s", label,
                    loading->only == PHYS2D_NONE ? "a moving body" : "that body, or it is static");
    Bracket run = {.after.time = loading->scenario->frames * loading->scenario->scene.dt,
                   .frames = 2};
    for (size_t i = 0; i < count; i++)
        reference->outside += !bracket_holds(&run, samples[i].time, reference->time_rounding);
    return reference->outside < count ||
           fail(failure, "%s goes from %s to %s s, and the run from 0 to %s s: they share no time",
                label, number_brief(samples[0].time, 6).text,
                number_brief(samples[count - 1].time, 6).text,
                number_brief(run.after.time, 6).text);
}

static uint64_t digest_of(const Reference *reference) {
    uint64_t digest =
        XXH3_64bits(reference->samples.items, reference->samples.count * sizeof(Sample));
    for (size_t i = 0; i < reference->bodies.list.count; i++) {
        const char *name = reference->bodies.list.items[i];
        digest = XXH3_64bits_withSeed(name, strlen(name), digest);
    }
    return digest;
}

bool reference_read(Reference *reference, const char *path, const Scenario *scenario, int32_t body,
                    Failure *failure) {
    FrameSource *source = trace_open_timed(path, scenario->units_per_meter, failure);
    if (!source) return false;
    Loading loading = {reference, source, scenario, .only = body};
    Frame frame;
    ReadResult result;
    do {
        result = source->next(source, &frame, failure);
    } while (result == READ_FRAME && add_frame(&loading, &frame, failure));
    reference->time_rounding = source->time_rounding;
    bool read = result == READ_END && check_overlap(&loading, failure);
    if (read) reference->digest = digest_of(reference);
    array_free(&loading.kept_as);
    source->close(source);
    return read;
}

void reference_free(Reference *reference) {
    array_free(&reference->samples);
    names_free(&reference->bodies);
}

/* ---- One run against it ---- */

bool misfit_start(Misfit *misfit, const Reference *reference, const Scenario *scenario) {
    misfit->reference = reference;
    for (size_t i = 0; i < reference->bodies.list.count; i++)
        if (!array_push(&misfit->bodies,
                        scenario_find_body(scenario, reference->bodies.list.items[i])))
            return false;
    return true;
}

/* Within a step of its spawning or removal, a body may or may not be there. */
static void take_sample(Misfit *misfit) {
    const Sample *sample = &misfit->reference->samples.items[misfit->next++];
    if (!bracket_holds(&misfit->bracket, sample->time, misfit->reference->time_rounding)) return;
    phys2d_body_state state;
    int holders =
        bracket_state(&misfit->bracket, misfit->bodies.items[sample->body], sample->time, &state);
    misfit->lacks_body |= holders == 0;
    if (holders < 2) return;
    double dx = state.x - sample->x, dy = state.y - sample->y;
    misfit->squares += dx * dx + dy * dy;
    misfit->count++;
}

bool misfit_add(Misfit *misfit, const Frame *frame) {
    const Reference *reference = misfit->reference;
    if (misfit->next == reference->samples.count) return true;
    if (!bracket_add(&misfit->bracket, frame)) return false;
    while (frame->number > 0 && misfit->next < reference->samples.count &&
           bracket_reaches(&misfit->bracket, reference->samples.items[misfit->next].time))
        take_sample(misfit);
    return true;
}

Measure misfit_finish(Misfit *misfit) {
    while (misfit->next < misfit->reference->samples.count) take_sample(misfit);
    if (misfit->lacks_body)
        return (Measure){.null_reason = "the reference has a body at a time when the run has not"};
    if (!misfit->count)
        return (Measure){.null_reason = "the run shares no time with the reference"};
    return (Measure){.value = sqrt(misfit->squares / (double)misfit->count)};
}

void misfit_free(Misfit *misfit) {
    array_free(&misfit->bodies);
    bracket_free(&misfit->bracket);
}
