#include "support/shell.h"

#include "base/array.h"
#include "base/input.h"
#include "base/output.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* Check runs each test in a process of its own, so each has its own folder. */
static Text folder;
static ARRAY(Text) kept;

static const char *keep(Text text) {
    ck_assert(!text.failed && array_push(&kept, text));
    return text_string(&text);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static void clean_up(void) {
    (void)nftw(folder.data, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    for (size_t i = 0; i < kept.count; i++) text_free(&kept.items[i]);
    array_free(&kept);
    text_free(&folder);
}

/* The test works in work/; its parent holds bin/phys2dsim and the captured output. */
static void make_folder(void) {
    if (folder.length > 0) return;
    const char *temporary = getenv("TMPDIR"), *binary = getenv("PHYS2DSIM");
    text_printf(&folder, "%s/phys2dsim-test-XXXXXX", temporary ? temporary : "/tmp");
    ck_assert_ptr_nonnull(mkdtemp(folder.data));
    ck_assert_int_eq(atexit(clean_up), 0);
    ck_assert_int_eq(mkdir(scratch_path(""), 0700), 0);
    ck_assert_int_eq(mkdir(scratch_path("../bin"), 0700), 0);

    char path[PATH_MAX];
    ck_assert_int_eq(setenv("ROOT", getcwd(path, sizeof path), 1), 0);
    if (realpath(binary ? binary : "build/phys2dsim", path)) {
        ck_assert_int_eq(symlink(path, scratch_path("../bin/phys2dsim")), 0);
    }
}

const char *scratch_path(const char *name) {
    make_folder();
    Text path = {0};
    text_printf(&path, "%s/work/%s", folder.data, name);
    return keep(path);
}

const char *scratch_write(const char *name, const char *content) {
    const char *path = scratch_path(name);
    Failure failure = {0};
    Output *output = output_open(path, &failure);
    if (output) output_add(output, content);
    ck_assert_msg(output && output_close(output, &failure), "%s", failure.text);
    return path;
}

const char *scratch_write_json(const char *name, const char *content) {
    Text json = {0};
    for (const char *at = content; *at; at++) text_append(&json, *at == '\'' ? "\"" : at, 1);
    return scratch_write(name, keep(json));
}

const char *scratch_read(const char *name) {
    Text content = {0};
    Failure failure = {0};
    ck_assert_msg(input_read_all(scratch_path(name), INT_MAX, &content, &failure), "%s",
                  failure.text);
    return keep(content);
}

bool scratch_exists(const char *name) { return access(scratch_path(name), F_OK) == 0; }

static Outcome run_script(const char *command) {
    Text script = {0};
    text_printf(&script,
                "cd \"$1\" && PATH=\"$1/../bin:$PATH\" && exec </dev/null >../out 2>../err\n%s",
                command);
    const char *source = keep(script), *work = scratch_path("");
    pid_t child = fork();
    if (child == 0) {
        execlp("bash", "bash", "-c", source, "bash", work, (char *)NULL);
        _exit(127);
    }
    int status = 0;
    ck_assert(child > 0 && waitpid(child, &status, 0) == child);
    return (Outcome){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                     scratch_read("../out"), scratch_read("../err")};
}

__attribute__((format(printf, 1, 0))) static const char *format_command(const char *format,
                                                                        va_list arguments) {
    Text command = {0};
    text_vprintf(&command, format, arguments);
    return keep(command);
}

Outcome shell(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *command = format_command(format, arguments);
    va_end(arguments);
    return run_script(command);
}

const char *shell_ok(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *command = format_command(format, arguments);
    va_end(arguments);
    Outcome outcome = run_script(command);
    ck_assert_msg(outcome.status == 0, "`%.500s` exited %d:\n%.1500s\n%.1500s", command,
                  outcome.status, outcome.err, outcome.out);
    return outcome.out;
}

void check_contains(const char *text, const char *part, bool wanted, const char *file, int line) {
    ck_assert_msg((strstr(text, part) != NULL) == wanted, "%s:%d: \"%.500s\" is %s:\n%.3000s", file,
                  line, part, wanted ? "not in" : "in", text);
}

void check_refused(const char *command, const char *part, const char *file, int line) {
    Outcome outcome = run_script(command);
    ck_assert_msg(outcome.status == 2, "%s:%d: `%.500s` exited %d:\n%.3000s", file, line, command,
                  outcome.status, outcome.err);
    check_contains(outcome.err, part, true, file, line);
}
