#include "cli/help.h"
#include "cli/commands.h"

static const Option options[] = {{"man", .help = "print the man page, as roff"}};

static ExitCode help(const Arguments *arguments, Failure *failure) {
    if (option_given(arguments, "man")) {
        Text page = {0};
        help_man_page(&page);
        return print_report(&page, EXIT_FINE, failure);
    }
    if (arguments->operands.count == 0) return print_help(NULL, failure);
    const Command *command = command_find(arguments->operands.items[0]);
    if (command) return print_help(command, failure);
    fail(failure, "\"%s\" is not a command; see phys2dsim --help", arguments->operands.items[0]);
    return EXIT_TROUBLE;
}

const Command help_command = {
    .name = "help",
    .operands = "[COMMAND]",
    .most_operands = 1,
    .summary = "show the commands, or one command's options",
    .description = "Lists the commands, or describes one.",
    .examples = "phys2dsim help sweep\n"
                "phys2dsim help --man | man -l -",
    .options = options,
    .option_count = COUNT_OF(options),
    .run = help,
};
