#include "cli/arguments.h"
#include "cli/commands.h"

#include <string.h>

static void add_choices(Text *text, const char *choices) {
    for (const char *at = choices; *at; at++) text_append(text, *at == '|' ? " " : at, 1);
}

/* The words that can be a command's operand. False if its operands are files. */
static bool add_operand_words(Text *text, const Command *command) {
    if (command == &completion_command) add_choices(text, command->operands);
    for (size_t i = 0; command == &help_command && command_at(i); i++) {
        text_printf(text, "%s%s", i > 0 ? " " : "", command_at(i)->name);
    }
    if (strcmp(command->name, "example") == 0) {
        text_add(text, "$(phys2dsim example 2>/dev/null | cut -d\" \" -f1)");
        return true;
    }
    return command == &completion_command || command == &help_command;
}

static bool takes_file(const Option *option) {
    return option->kind == OPTION_INPUT || option->kind == OPTION_OUTPUT;
}

static void add_bash_value(Text *text, const Option *option) {
    text_printf(text, "        --%s", option->name);
    if (option->letter) text_printf(text, " | -%c", option->letter);
    if (option->kind == OPTION_CHOICE) {
        text_add(text, ") kind=none words=\"");
        add_choices(text, option->value);
        text_add(text, "\" ;;\n");
    } else {
        text_printf(text, ") kind=%s words= ;;\n",
                    takes_file(option)              ? "file"
                    : option->kind == OPTION_FOLDER ? "directory"
                                                    : "none");
    }
}

static void add_bash_command(Text *text, const Command *command, const char *pattern) {
    text_printf(text, "    %s)\n        words=\"", pattern);
    text_add(text, add_operand_words(text, command) ? "\" kind=none\n" : "\"\n");
    text_add(text, "        [[ $word == -* ]] && kind=none words=\"");
    const Option *option;
    for (size_t i = 0; (option = command_option(command, i)) != NULL; i++) {
        text_printf(text, "%s--%s", i > 0 ? " " : "", option->name);
    }
    text_add(text, "\"\n        case $before in\n");
    for (size_t i = 0; (option = command_option(command, i)) != NULL; i++) {
        if (option->kind != OPTION_FLAG) add_bash_value(text, option);
    }
    text_add(text, "        esac\n        ;;\n");
}

static void add_bash(Text *text) {
    text_add(text, "# bash completion for phys2dsim\n"
                   "_phys2dsim() {\n"
                   "    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]}\n"
                   "    local words kind=file\n"
                   "    [[ $word == = ]] && word=\n"
                   "    [[ $before == = ]] && before=${COMP_WORDS[COMP_CWORD - 2]}\n"
                   "    case ${COMP_WORDS[1]} in\n");
    for (size_t i = 0; command_at(i); i++) {
        if (command_at(i) != &run_command)
            add_bash_command(text, command_at(i), command_at(i)->name);
    }
    add_bash_command(text, &run_command, "*");
    text_add(text, "    esac\n    ((COMP_CWORD == 1)) && kind=file words=\"");
    add_operand_words(text, &help_command);
    text_add(text, " --help --version\"\n"
                   "    local line\n"
                   "    COMPREPLY=()\n"
                   "    while IFS= read -r line; do COMPREPLY+=(\"$line\"); done < <(\n"
                   "        compgen -W \"$words\" -- \"$word\"\n"
                   "        [[ $kind == none ]] || compgen -A \"$kind\" -- \"$word\"\n"
                   "    )\n"
                   "}\n"
                   "complete -o filenames -F _phys2dsim phys2dsim\n");
}

/* Inside single quotes, and inside a specification for _arguments. */
static void add_zsh_words(Text *text, const char *words) {
    for (const char *at = words; *at; at++) {
        if (strchr("[]:\\", *at)) text_char(text, '\\');
        if (*at == '\'') text_add(text, "'\\'");
        text_char(text, *at);
    }
}

static void add_zsh_option(Text *text, const Option *option) {
    bool has_value = option->kind != OPTION_FLAG;
    text_add(text, " \\\n            '*'");
    if (option->letter) text_printf(text, "{-%c%s,", option->letter, has_value ? "+" : "");
    text_printf(text, "--%s%s%s'[", option->name, has_value ? "=" : "", option->letter ? "}" : "");
    add_zsh_words(text, option->help);
    text_char(text, ']');
    if (has_value) text_printf(text, ":%s:", option->name);
    if (takes_file(option)) text_add(text, "_files");
    if (option->kind == OPTION_FOLDER) text_add(text, "_files -/");
    if (option->kind == OPTION_CHOICE) {
        text_char(text, '(');
        add_choices(text, option->value);
        text_char(text, ')');
    }
    text_char(text, '\'');
}

static void add_zsh_command(Text *text, const Command *command, const char *pattern) {
    text_printf(text, "    %s)\n        _arguments -S", pattern);
    for (size_t i = 0; command_option(command, i); i++)
        add_zsh_option(text, command_option(command, i));
    text_add(text, " \\\n            '*:argument:{");
    size_t start = text->length;
    text_add(text, "compadd -- ");
    if (!add_operand_words(text, command)) {
        text_truncate(text, start);
        text_add(text, "_files");
    }
    text_add(text, "}'\n        ;;\n");
}

static void add_zsh(Text *text) {
    text_add(text, "#compdef phys2dsim\n"
                   "_phys2dsim() {\n"
                   "    if ((CURRENT == 2)); then\n"
                   "        local -a subcommands=(\n");
    for (size_t i = 0; command_at(i); i++) {
        text_printf(text, "            '%s:", command_at(i)->name);
        add_zsh_words(text, command_at(i)->summary);
        text_add(text, "'\n");
    }
    text_add(text, "        )\n"
                   "        _describe command subcommands\n"
                   "        _files -g '*.json(-.)'\n"
                   "        return\n"
                   "    fi\n"
                   "    shift words\n"
                   "    ((CURRENT--))\n"
                   "    case $words[1] in\n");
    for (size_t i = 0; command_at(i); i++) {
        if (command_at(i) != &run_command)
            add_zsh_command(text, command_at(i), command_at(i)->name);
    }
    add_zsh_command(text, &run_command, "*");
    text_add(text, "    esac\n"
                   "}\n"
                   "if [[ $funcstack[1] == _phys2dsim ]]; then\n"
                   "    _phys2dsim \"$@\"\n"
                   "else\n"
                   "    compdef _phys2dsim phys2dsim\n"
                   "fi\n");
}

static ExitCode completion(const Arguments *arguments, Failure *failure) {
    const char *shell = arguments->operands.items[0];
    Text script = {0};
    if (strcmp(shell, "bash") == 0) {
        add_bash(&script);
    } else if (strcmp(shell, "zsh") == 0) {
        add_zsh(&script);
    } else {
        fail(failure, "there is completion for bash and zsh, but not for \"%s\"", shell);
        return EXIT_TROUBLE;
    }
    return print_report(&script, EXIT_FINE, failure);
}

const Command completion_command = {
    .name = "completion",
    .operands = "bash|zsh",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "print a shell completion script",
    .description = "Prints a script that completes commands, options and their values. An "
                   "installed copy has it in place already.",
    .examples = "source <(phys2dsim completion bash)",
    .run = completion,
};
