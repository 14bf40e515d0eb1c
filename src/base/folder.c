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

bool folder_expand(const char *path, const char *ending, NameTable *files, Failure *failure) {
    if (!is_folder(path)) return names_add(files, path) != NAME_NONE || fail_out_of_memory(failure);
    NameTable entries = {0};
    Text entry = {0};
    bool added = folder_list(path, &entries, failure);
    for (size_t i = 0; added && i < entries.list.count; i++) {
        folder_path(&entry, path, entries.list.items[i], "");
        struct stat status;
        if (entry.failed) added = fail_out_of_memory(failure);
        /* A link to a folder is not followed, since it may lead in a circle. */
        else if (lstat(entry.data, &status) == 0 && S_ISDIR(status.st_mode))
            added = folder_expand(entry.data, ending, files, failure);
        else if (has_ending(entry.data, ending))
            added = names_add(files, entry.data) != NAME_NONE || fail_out_of_memory(failure);
    }
    text_free(&entry);
    names_free(&entries);
    return added;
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
