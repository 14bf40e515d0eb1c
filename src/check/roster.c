#include "check/roster.h"

#include "base/folder.h"
#include "base/path.h"
#include "check/check.h"

static bool add_file(Roster *roster, const char *path, Failure *failure) {
    Text stem = {0};
    path_stem(path, &stem);
    int32_t known = names_find(&roster->names, text_string(&stem));
    bool added = true;
    if (stem.failed)
        added = fail_out_of_memory(failure);
    else if (known == NAME_NONE)
        added = (names_add(&roster->names, text_string(&stem)) != NAME_NONE &&
                 names_add(&roster->paths, path) != NAME_NONE) ||
                fail_out_of_memory(failure);
    else if (names_find(&roster->paths, path) == NAME_NONE &&
             !same_file(path, roster->paths.list.items[known]))
        added =
            fail(failure, "%s and %s would share the golden %s" GOLDEN_TRACE_ENDING ": rename one",
                 roster->paths.list.items[known], path, text_string(&stem));
    text_free(&stem);
    return added;
}

bool roster_add(Roster *roster, const char *path, Failure *failure) {
    if (is_standard_stream(path))
        return fail(failure, "a golden is named after its scenario's file, so `check` cannot read "
                             "standard input");
    NameTable files = {0};
    bool added = folder_expand(path, ".json", &files, failure);
    for (size_t i = 0; added && i < files.list.count; i++)
        added = add_file(roster, files.list.items[i], failure);
    names_free(&files);
    return added;
}

bool roster_orphans(const Roster *roster, const char *golden_folder, NameTable *orphans,
                    Failure *failure) {
    if (!is_folder(golden_folder)) return true;
    NameTable entries = {0};
    Text text = {0};
    bool listed = folder_list(golden_folder, &entries, failure);
    for (size_t i = 0; listed && i < entries.list.count; i++) {
        const char *entry = entries.list.items[i];
        if (!has_ending(entry, GOLDEN_TRACE_ENDING) && !has_ending(entry, GOLDEN_SIDECAR_ENDING))
            continue;
        path_stem(entry, &text);
        if (names_find(&roster->names, text_string(&text)) != NAME_NONE) continue;
        folder_path(&text, golden_folder, entry, "");
        if (text.failed || names_add(orphans, text.data) == NAME_NONE)
            listed = fail_out_of_memory(failure);
    }
    text_free(&text);
    names_free(&entries);
    return listed;
}

void roster_free(Roster *roster) {
    names_free(&roster->names);
    names_free(&roster->paths);
}
