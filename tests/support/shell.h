/* Runs the program as a user does: from a shell, in a folder of the test's own.
 *
 * The folder is made on first use and removed when the test ends. In a command, `phys2dsim` is the
 * binary named by $PHYS2DSIM and $ROOT is the checkout. Returned text lasts until the test ends. */
#ifndef TESTS_SUPPORT_SHELL_H
#define TESTS_SUPPORT_SHELL_H

#include "support/suite.h"

#include <stdbool.h>
#include <string.h>

typedef struct {
    int status; /* 128 + the number, after a signal */
    const char *out, *err;
} Outcome;

Outcome shell(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* Fails the test unless the command exits 0. Returns its standard output. */
const char *shell_ok(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Names are relative to the test's folder. */
const char *scratch_path(const char *name);
const char *scratch_write(const char *name, const char *content); /* returns the path */
/* Turns each ' into ", which keeps JSON readable in a C string. */
const char *scratch_write_json(const char *name, const char *content);
const char *scratch_read(const char *name);
bool scratch_exists(const char *name);

#define assert_contains(text, part) check_contains(text, part, true, __FILE__, __LINE__)
#define assert_lacks(text, part) check_contains(text, part, false, __FILE__, __LINE__)
/* The command exits 2, and says `part` on standard error. */
#define assert_refused(command, part) check_refused(command, part, __FILE__, __LINE__)

void check_contains(const char *text, const char *part, bool wanted, const char *file, int line);
void check_refused(const char *command, const char *part, const char *file, int line);

#endif
