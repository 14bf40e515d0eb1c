#include "base/folder.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

void folder_path(Text *path, const char *folder, const char *name, const char *ending) {
    text_clear(path);
    text_printf(path, "%s%s%s%s", folder, !*folder || has_ending(folder, "/") ? "" : "/", name,
                ending);
}

bool is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool same_file(const char *path, const char *other) {
    struct stat first, second;
    return stat(path, &first) == 0 && stat(other, &second) == 0 && S_ISREG(first.st_mode) &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

static int is_visible(const struct dirent *entry) { return entry->d_name[0] != '.'; }

static int compare_entries(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

bool folder_list(const char *folder, NameTable *names, Failure *failure) {
    struct dirent **entries;
    int count = scandir(folder, &entries, is_visible, compare_entries);
    if (count < 0) return fail(failure, "%s: %s", folder, strerror(errno));
    bool kept = true;
    for (int i = 0; i < count; i++) {
        kept = kept && names_add(names, entries[i]->d_name) != NAME_NONE;
        free(entries[i]);
    }
    free(entries);
    return kept || fail_out_of_memory(failure);
}

bool folder_make(const char *folder, Failure *failure) {
    Text part = {0};
    int error = 0;
    for (const char *next = folder; *next && !error; next++) {
        text_char(&part, *next);
        if (next[1] != '/' && next[1] != '\0') continue;
        if (part.failed)
            error = ENOMEM;
        else if (mkdir(part.data, 0777) != 0)
            error = errno == EEXIST ? ENOTDIR : errno;
        if (!part.failed && is_folder(part.data)) error = 0;
    }
    text_free(&part);
    return !error || fail(failure, "cannot make the folder %s: %s", folder, strerror(error));
}
