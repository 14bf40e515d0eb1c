/* A scenario file, loaded: the engine's description plus names, length and expectations. */
#ifndef SCENARIO_SCENARIO_H
#define SCENARIO_SCENARIO_H

#include "base/arena.h"
#include "base/failure.h"
#include "base/text.h"
#include "engine/phys2d.h"
#include "scenario/quantity.h"

enum { SCENARIO_FORMAT = 1 };
enum { PRECISION_DEFAULT = 6, PRECISION_EXACT = -1 };

typedef enum {
    MEASURE_DISPLACEMENT,
    MEASURE_DRIFT,
    MEASURE_JITTER,
    MEASURE_PENETRATION,
    MEASURE_TUNNELLING,
    MEASURE_ENERGY_GAIN,
    MEASURE_JOINT_ERROR,
    MEASURE_SETTLE_FRAME,
    MEASURE_COUNT
} MeasureKind;

const char *measure_name(MeasureKind kind);

/* Some events of one type. But for a trigger's, `a` and `b` may come in either order. */
typedef struct {
    phys2d_event_type type;
    Selection a, b, joints;
} EventPattern;

typedef struct {
    EventPattern pattern;
    FrameSpan frames;
    double least, most; /* times */
} ExpectedEvent;

typedef struct {
    bool has_limit[MEASURE_COUNT];
    double limit[MEASURE_COUNT];
    int32_t window_first, window_last; /* frames, inclusive */
    int32_t written_window[2];         /* before it was fitted to the run; 0 where none is given */
    const Quantity *values;            /* each field of `states`, and then `values` */
    const ExpectedEvent *events;
    size_t value_count, event_count;
} Expectations;

typedef struct {
    const char *place; /* of the item in its own file, for messages */
    int32_t item;      /* of "actions" */
    int32_t every;     /* as written, or 0 */
    bool repeat;       /* it is not the item's first time */
} ActionOrigin;

typedef struct {
    int32_t every;
    int32_t precision;         /* decimals, or PRECISION_EXACT */
    const char *const *bodies; /* globs; none means all */
    size_t body_count;
} OutputDefaults;

typedef struct {
    const char *name;
    const char *path; /* as the user gave it, for messages */
    int32_t frames;
    int32_t uncut_frames; /* the same, or the file's own if an override has shortened the run */
    double units_per_meter;
    phys2d_scene scene;           /* in file order, with `repeat`, `every` and globs expanded */
    const phys2d_model *model;    /* compiled from `scene` */
    const char *const *body_ids;  /* one a body */
    const char *const *joint_ids; /* one a joint */
    const ActionOrigin *action_origins; /* one an action */
    const EventPattern *cue_patterns;   /* one a cue */
    const char *const *base_paths;      /* the files that it extends, ended by NULL */
    OutputDefaults output;
    Expectations expect;
    struct ScenarioStorage *storage;
} Scenario;

/* As in --set PATH=VALUE. --dt and --iterations are the paths "dt" and "iterations"; --frames is
 * "frames", which counts frames of the new dt. */
typedef struct {
    const char *path, *value;
} Override;
/* Splits PATH=VALUE, copied into `arena`. A failure says that `taker` takes that form. */
bool override_parse(const char *setting, const char *taker, Arena *arena, Override *override,
                    Failure *failure);

/* A parsed file, with `extends` and `set` applied. It is constant: several threads may build
 * scenarios from one at once. */
typedef struct ScenarioDocument ScenarioDocument;

ScenarioDocument *scenario_document_read(const char *path, Failure *failure); /* "-" is stdin */
ScenarioDocument *scenario_document_parse(const char *path, const char *text, size_t length,
                                          Failure *failure);
void scenario_document_free(ScenarioDocument *document);
/* The files that it extends, ended by NULL. */
const char *const *scenario_document_bases(const ScenarioDocument *document);
const char *scenario_document_description(const ScenarioDocument *document); /* or "" */
/* Changes with any value that some override could bring into play, used or not; and not with
 * layout, the order of keys, remarks, `name` or `output`. */
uint64_t scenario_document_digest(const ScenarioDocument *document);

/* The scenario keeps no pointer into the document or the overrides. */
Scenario *scenario_build(const ScenarioDocument *document, const Override *overrides,
                         size_t override_count, Failure *failure);
/* Reads and builds. */
Scenario *scenario_load(const char *path, const Override *overrides, size_t override_count,
                        Failure *failure);
/* Frees `scene.bodies`, which stepping and writing a trace do without. */
void scenario_drop_bodies(Scenario *scenario);
void scenario_free(Scenario *scenario);

int32_t scenario_find_body(const Scenario *scenario, const char *id); /* or PHYS2D_NONE */
int32_t scenario_find_joint(const Scenario *scenario, const char *id);
/* Parses a quantity, whose memory is the scenario's. The failure quotes the text. */
bool scenario_quantity(Scenario *scenario, const char *text, Quantity *quantity, Failure *failure);
/* The same, where its frames count steps of `dt` and not of the scenario's own. */
bool scenario_quantity_in_steps(Scenario *scenario, const char *text, double dt, Quantity *quantity,
                                Failure *failure);
/* For each body, whether `output` keeps it; free the list, which is NULL when memory runs out. */
bool *scenario_kept_bodies(const Scenario *scenario, const OutputDefaults *output);
/* For each body, the last frame before a scheduled action removes it, or INT32_MAX. The caller
 * frees the list, which is NULL when memory runs out. */
int32_t *scenario_last_frames(const Scenario *scenario);
/* The action with the frames at which a world carried it out. */
phys2d_action scenario_deed(const Scenario *scenario, phys2d_deed deed);
/* Adds such words as "trigger_enter of goal by player". */
void describe_event_pattern(const EventPattern *pattern, Text *text);
static inline bool shape_is_one_way(const phys2d_shape *shape) {
    return shape->one_way.x != 0 || shape->one_way.y != 0;
}
/* The named material that a shape uses, or NULL for an inline or default one. */
const char *scenario_material_name(const Scenario *scenario, int32_t body, int32_t shape);

/* Changes with what the scenario means, and not with its layout, comments, `expect` or `output`. */
uint64_t scenario_fingerprint(const Scenario *scenario);

/* Calls `warn` for each thing that is legal but probably a mistake. */
void scenario_warnings(const Scenario *scenario, void (*warn)(void *context, const char *message),
                       void *context);

/* Only those of expected events that can never happen: any run meets a "never" of such an event. */
void scenario_event_warnings(const Scenario *scenario,
                             void (*warn)(void *context, const char *message), void *context);

/* Adds the JSON Schema of the format. */
void scenario_schema(Text *text);

#endif
