/* Checks a command line against a command's table of options. */
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include "cli/command.h"

/* The command's own options, then the shared ones that it takes, then --help; NULL after that. */
const Option *command_option(const Command *command, size_t index);

/* `words` follow the command's name, and end in NULL. Free `arguments` either way. */
bool arguments_parse(const Command *command, char *const *words, Arguments *arguments,
                     Failure *failure);
void arguments_free(Arguments *arguments);

#endif
