/* The scenarios to check, each under the name of its golden: its file's stem. */
#ifndef CHECK_ROSTER_H
#define CHECK_ROSTER_H

#include "base/failure.h"
#include "base/names.h"

/* Start from {0}. Scenario i is names.list.items[i], from paths.list.items[i]. */
typedef struct {
    NameTable names, paths;
} Roster;

/* A scenario, or every *.json in a folder and those below it. Two files with one stem fail. */
bool roster_add(Roster *roster, const char *path, Failure *failure);
/* Adds the paths of the goldens that belong to no scenario of the roster. */
bool roster_orphans(const Roster *roster, const char *golden_folder, NameTable *orphans,
                    Failure *failure);
void roster_free(Roster *roster);

#endif
