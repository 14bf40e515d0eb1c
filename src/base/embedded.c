#include "base/embedded.h"

#include <string.h>

const EmbeddedFile *embedded_find(const char *path) {
    for (const EmbeddedFile *file = embedded_files; file->path; file++)
        if (strcmp(file->path, path) == 0) return file;
    return NULL;
}

const EmbeddedFile *embedded_under(const char *prefix, size_t *count) {
    size_t length = strlen(prefix);
    const EmbeddedFile *first = embedded_files;
    while (first->path && strncmp(first->path, prefix, length) != 0) first++;
    const EmbeddedFile *end = first;
    while (end->path && strncmp(end->path, prefix, length) == 0) end++;
    *count = (size_t)(end - first);
    return first;
}
