#include "base/path.h"

#include <string.h>
#include <sys/stat.h>

bool is_standard_stream(const char *path) { return strcmp(path, "-") == 0; }

bool same_file(const char *path, const char *other) {
    struct stat first, second;
    return stat(path, &first) == 0 && stat(other, &second) == 0 && S_ISREG(first.st_mode) &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

void path_stem(const char *path, Text *stem) {
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    text_clear(stem);
    text_append(stem, name, strlen(name) - (has_ending(name, ".gz") ? strlen(".gz") : 0));
    const char *dot = strrchr(text_string(stem), '.');
    if (dot && dot > stem->data) text_truncate(stem, (size_t)(dot - stem->data));
}
