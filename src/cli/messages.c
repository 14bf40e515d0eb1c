#include "cli/command.h"

#include "base/escape.h"
#include "base/output.h"
#include "base/terminal.h"

#include <stdio.h>
#include <string.h>

static void print_line(Style style, const char *kind, const char *message) {
    Text line = {0};
    text_add(&line, "phys2dsim: ");
    text_styled(&line, terminal_colour(STANDARD_ERROR), style, "%s", kind);
    escape_terminal(&line, message);
    /* The message may be that memory ran out. */
    (void)fprintf(stderr, "%s\n", line.failed ? message : line.data);
    text_free(&line);
}

__attribute__((format(printf, 3, 0))) static void
print_formatted(Style style, const char *kind, const char *format, va_list arguments) {
    char message[FAILURE_CAPACITY];
    (void)vsnprintf(message, sizeof message, format, arguments);
    print_line(style, kind, message);
}

void print_warning(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_formatted(STYLE_WARNING, "warning: ", format, arguments);
    va_end(arguments);
}

void relay_warning(void *context, const char *message) {
    (void)context;
    print_warning("%s", message);
}

void print_note(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_formatted(STYLE_PLAIN, "", format, arguments);
    va_end(arguments);
}

void print_failure(Failure *failure) {
    int printed = 0;
    char *rest = NULL;
    for (char *line = strtok_r(failure->text, "\n", &rest); line;
         line = strtok_r(NULL, "\n", &rest)) {
        print_line(STYLE_BAD, "error: ", line);
        printed++;
    }
    if (failure->count > printed) print_note("and %d more errors", failure->count - printed);
    failure->text[0] = '\0';
    failure->count = 0;
}

ExitCode print_report(Text *report, ExitCode code, Failure *failure) {
    bool written = output_save(NULL, report, failure);
    text_free(report);
    return written ? code : EXIT_TROUBLE;
}
