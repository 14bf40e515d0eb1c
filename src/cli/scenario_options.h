/* What the options of TAKES_SCENARIO_OPTIONS and TAKES_ENGINE ask for. */
#ifndef CLI_SCENARIO_OPTIONS_H
#define CLI_SCENARIO_OPTIONS_H

#include "base/text.h"
#include "cli/command.h"
#include "trace/engine.h"

enum { SCENARIO_OPTION_COUNT = 6, ENGINE_OPTION_COUNT = 2 };
extern const Option scenario_option_table[SCENARIO_OPTION_COUNT],
    engine_option_table[ENGINE_OPTION_COUNT];

typedef struct {
    ARRAY(Override) overrides; /* in the order given */
    Engine engine;             /* one thread, unless --threads is given */
    Arena settings;            /* the text of each --set */
} ScenarioOptions;

/* Free `options` whether or not this succeeds. */
bool scenario_options_read(const Arguments *arguments, ScenarioOptions *options, Failure *failure);
void scenario_options_free(ScenarioOptions *options);

/* For what only our engine can do: fails if there is another, and `rival` was given. */
bool refuse_with_engine(bool given, const char *rival, const Engine *engine, Failure *failure);

/* --threads, or else the idle processors. */
int32_t threads_for_one_run(const Arguments *arguments);

/* False if an output is one of the files that the scenario extends. */
bool outputs_spare_bases(const Arguments *arguments, const char *const *bases, Failure *failure);

/* Reads the options and loads `path` with them. `engine` may be NULL. */
Scenario *scenario_from_arguments(const Arguments *arguments, const char *path, Engine *engine,
                                  Failure *failure);

/* The body that --body names, or PHYS2D_NONE with a "did you mean". */
int32_t body_from_arguments(const Arguments *arguments, const Scenario *scenario, Failure *failure);

/* Adds the options that change the scenario or its engine as shell words, each after a space, for a
 * command line that is suggested to the user. */
void scenario_options_quote(const Arguments *arguments, Text *text);
void scenario_overrides_quote(const Arguments *arguments, Text *text); /* without the engine */

const char *simd_name(phys2d_simd simd);

/* On standard error: the scenario's warnings; the bounds and speed caps that a run met, unless its
 * world is NULL. */
void print_scenario_warnings(const Scenario *scenario);
void print_engine_warnings(const Scenario *scenario, const phys2d_world *world);

#endif
