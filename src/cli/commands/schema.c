#include "cli/commands.h"
#include "scenario/scenario.h"

static ExitCode print_schema(const Arguments *arguments, Failure *failure) {
    (void)arguments;
    Text schema = {0};
    scenario_schema(&schema);
    return print_report(&schema, EXIT_FINE, failure);
}

const Command schema_command = {
    .name = "schema",
    .operands = "",
    .summary = "print the JSON Schema of a scenario, for editors",
    .description = "Prints a JSON Schema. Name the file under \"$schema\" in a scenario, and an "
                   "editor completes its keys and marks mistakes.",
    .examples = "phys2dsim schema > scenario.schema.json",
    .run = print_schema,
};
