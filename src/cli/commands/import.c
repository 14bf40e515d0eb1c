#include "scenario/import.h"
#include "base/output.h"
#include "cli/commands.h"

static const Option options[] = {
    {"output", OPTION_OUTPUT, "FILE", "write the scenario here, not to standard output",
     .letter = 'o'},
};

static ExitCode import_file(const Arguments *arguments, Failure *failure) {
    ScenarioDocument *document = scenario_document_read(arguments->operands.items[0], failure);
    Text scenario = {0};
    bool fine = document && import_rube(document, &scenario, relay_warning, NULL, failure) &&
                output_save(option_text(arguments, "output", NULL), &scenario, failure);
    text_free(&scenario);
    scenario_document_free(document);
    return fine ? EXIT_FINE : EXIT_TROUBLE;
}

const Command import_command = {
    .name = "import",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "convert a R.U.B.E. export to a scenario",
    .description = "Reads a scene exported as JSON from the R.U.B.E. editor for Box2D, and writes "
                   "it as a scenario. Whatever has no counterpart is named in a warning.",
    .examples = "phys2dsim import level.json -o scenario.json\n"
                "phys2dsim import level.json | phys2dsim analyze -",
    .options = options,
    .option_count = COUNT_OF(options),
    .run = import_file,
};
