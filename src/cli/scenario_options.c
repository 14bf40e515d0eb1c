#include "cli/scenario_options.h"

#include "base/escape.h"
#include "base/number.h"
#include "base/path.h"
#include "base/processors.h"
#include "base/suggest.h"
#include "trace/live.h"
#include "trace/shortfall.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_DEFAULT_THREADS = 8 };

/* The loader judges the values of the first four, as it does the file's own. */
const Option scenario_option_table[SCENARIO_OPTION_COUNT] = {
    {"frames", OPTION_TEXT, "N", .help = "steps to take"},
    {"dt", OPTION_TEXT, "SECONDS",
     .help = "the time step, such as 0.01 or 1/120; the scenario's frame numbers are rescaled to "
             "keep their moments"},
    {"iterations", OPTION_TEXT, "N", .help = "the solver's effort a frame"},
    {"set", OPTION_TEXT, "PATH=VALUE",
     .help = "change the scenario, as in solver.kind=impulse or bodies.ball.velocity.x=120; may be "
             "repeated"},
    {"threads", OPTION_INTEGER, "N", "the most threads for one run; never changes the result",
     .low = 1, .high = PHYS2D_MAX_THREADS},
    {"simd", OPTION_CHOICE, "auto|scalar|sse2|avx2|neon",
     .help = "the instruction set; never changes the result"},
};
enum { OVERRIDING_OPTIONS = 4 };

const Option engine_option_table[ENGINE_OPTION_COUNT] = {
    {"engine", OPTION_TEXT, "COMMAND",
     .help = "step another engine: a shell command that prints a trace of the expanded scenario, "
             "whose path is {}"},
    {"timeout", OPTION_TEXT, "SECONDS", .help = "the longest that one run of --engine may take"},
};

const char *simd_name(phys2d_simd simd) {
    static const char *const names[] = {"auto", "scalar", "sse2", "avx2", "neon"};
    return names[simd];
}

static bool is_override(const Option *option) {
    for (size_t i = 0; i < OVERRIDING_OPTIONS; i++) {
        if (option == &scenario_option_table[i]) return true;
    }
    return false;
}

static bool read_overrides(const Arguments *arguments, ScenarioOptions *options, Failure *failure) {
    for (size_t i = 0; i < arguments->given.count; i++) {
        const GivenOption *given = &arguments->given.items[i];
        if (!is_override(given->option)) continue;
        Override override = {given->option->name, given->value};
        if (strcmp(override.path, "set") == 0 &&
            !override_parse(given->value, "--set", &options->settings, &override, failure))
            return false;
        if (!array_push(&options->overrides, override)) return fail_out_of_memory(failure);
    }
    return true;
}

int32_t threads_for_one_run(const Arguments *arguments) {
    if (option_given(arguments, "threads")) return (int32_t)option_integer(arguments, "threads", 1);
    int idle = processors_idle();
    return idle < MOST_DEFAULT_THREADS ? idle : MOST_DEFAULT_THREADS;
}

static bool read_engine(const Arguments *arguments, Engine *engine, Failure *failure) {
    const char *timeout = option_text(arguments, "timeout", NULL);
    engine->command = option_text(arguments, "engine", NULL);
    if (!timeout) return true;
    if (!number_parse(timeout, &engine->timeout) || engine->timeout <= 0)
        return fail(failure, "--timeout takes a number of seconds above 0, not \"%s\"", timeout);
    return engine->command ||
           fail(failure, "--timeout limits another engine, so it needs --engine");
}

bool refuse_with_engine(bool given, const char *rival, const Engine *engine, Failure *failure) {
    return !given || !engine->command || fail(failure, "--engine cannot be used with %s", rival);
}

bool scenario_options_read(const Arguments *arguments, ScenarioOptions *options, Failure *failure) {
    *options = (ScenarioOptions){.engine.options = phys2d_default_options()};
    phys2d_options *engine = &options->engine.options;
    engine->threads = (int32_t)option_integer(arguments, "threads", 1);
    engine->simd = (phys2d_simd)option_choice(arguments, "simd", PHYS2D_SIMD_AUTO);
    if (engine->simd != PHYS2D_SIMD_AUTO && !phys2d_simd_available(engine->simd)) {
        return fail(failure, "--simd %s is not available on this processor; its best is %s",
                    simd_name(engine->simd), simd_name(phys2d_best_simd()));
    }
    return read_engine(arguments, &options->engine, failure) &&
           read_overrides(arguments, options, failure);
}

void scenario_options_free(ScenarioOptions *options) {
    array_free(&options->overrides);
    arena_free(&options->settings);
}

bool outputs_spare_bases(const Arguments *arguments, const char *const *bases, Failure *failure) {
    for (; *bases; bases++)
        for (size_t i = 0; i < arguments->given.count; i++) {
            const GivenOption *given = &arguments->given.items[i];
            if (given->option->kind == OPTION_OUTPUT && same_file(given->value, *bases))
                return fail(failure, "--%s %s would replace an input; choose another name",
                            given->option->name, given->value);
        }
    return true;
}

Scenario *scenario_from_arguments(const Arguments *arguments, const char *path, Engine *engine,
                                  Failure *failure) {
    ScenarioOptions options;
    Scenario *scenario = NULL;
    if (scenario_options_read(arguments, &options, failure)) {
        scenario = scenario_load(path, options.overrides.items, options.overrides.count, failure);
    }
    if (scenario && !outputs_spare_bases(arguments, scenario->base_paths, failure)) {
        scenario_free(scenario);
        scenario = NULL;
    }
    if (scenario && scenario->scene.body_count >= LIVE_FEW_BODIES)
        options.engine.options.threads = threads_for_one_run(arguments);
    if (engine) *engine = options.engine;
    scenario_options_free(&options);
    return scenario;
}

int32_t body_from_arguments(const Arguments *arguments, const Scenario *scenario,
                            Failure *failure) {
    Suggestion suggestion = {.word = option_text(arguments, "body", "")};
    int32_t body = scenario_find_body(scenario, suggestion.word);
    if (body != PHYS2D_NONE) return body;
    for (int32_t i = 0; i < scenario->scene.body_count; i++)
        suggestion_offer(&suggestion, scenario->body_ids[i]);
    if (suggestion.best) {
        fail(failure, "%s has no body \"%s\"; did you mean \"%s\"?", scenario->path,
             suggestion.word, suggestion.best);
    } else {
        fail(failure, "%s has no body \"%s\"", scenario->path, suggestion.word);
    }
    return PHYS2D_NONE;
}

void scenario_overrides_quote(const Arguments *arguments, Text *text) {
    for (size_t i = 0; i < arguments->given.count; i++) {
        const GivenOption *given = &arguments->given.items[i];
        if (is_override(given->option))
            escape_shell_option(text, given->option->name, given->value);
    }
}

void scenario_options_quote(const Arguments *arguments, Text *text) {
    scenario_overrides_quote(arguments, text);
    for (size_t i = 0; i < ENGINE_OPTION_COUNT; i++) {
        const char *name = engine_option_table[i].name, *value = option_text(arguments, name, NULL);
        if (value) escape_shell_option(text, name, value);
    }
}

void print_scenario_warnings(const Scenario *scenario) {
    scenario_warnings(scenario, relay_warning, NULL);
}

enum { FRAMES_PER_STRAY_HIT = 50 };

void print_engine_warnings(const Scenario *scenario, const phys2d_world *world) {
    if (!world) return;
    phys2d_statistics totals = phys2d_get_statistics(world);
    /* A bound that was hit needs no warning of its own if its result has one. */
    if (totals.inexact_frames > 0) {
        totals.stage_bound_hits = totals.stiffening_bound_hits = totals.bounce_bound_hits = 0;
        Text sentence = {0};
        say_shortfall(&sentence, scenario, &totals);
        print_warning("%s", text_string(&sentence));
        text_free(&sentence);
    }
    /* A stray miss of the Newton method is made good in the next step. */
    if (totals.stiffening_bound_hits * FRAMES_PER_STRAY_HIT < (uint64_t)phys2d_frame(world))
        totals.stiffening_bound_hits = 0;
    const struct {
        uint64_t count;
        const char *what, *consequence;
    } notices[] = {
        {totals.speed_caps, "max_speed slowed a body", "the result depends on that cap"},
        {totals.stage_bound_hits, "the bound on extra steps for fast bodies was hit",
         "a smaller --dt would be more accurate"},
        {totals.stiffening_bound_hits,
         "the bound on the direct solver's steps or iterations was hit",
         "no overlap or open joint came of it, but to be sure of speeds, compare with a run at "
         "more --iterations"},
        {totals.bounce_bound_hits, "the bound on bounces in one step was hit",
         "a smaller --dt would be more accurate"},
    };
    for (size_t i = 0; i < COUNT_OF(notices); i++) {
        if (notices[i].count == 0) continue;
        print_warning("%s %" PRIu64 " time%s; %s", notices[i].what, notices[i].count,
                      plural((int64_t)notices[i].count), notices[i].consequence);
    }
}
