/* The manuals, all made from the table of commands. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "cli/command.h"

#define PROGRAM_SUMMARY "a headless, deterministic 2D rigid-body simulator"

void help_overview(Text *text, bool colour);
void help_man_page(Text *text);
/* As in "-o, --output FILE". */
void help_option_usage(const Option *option, Text *text);

ExitCode print_help(const Command *command, Failure *failure); /* NULL: the overview */
ExitCode print_version(Failure *failure);

#endif
