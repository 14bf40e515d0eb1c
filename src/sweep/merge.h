/* Joins the shards of a sweep. */
#ifndef SWEEP_MERGE_H
#define SWEEP_MERGE_H

#include "sweep/results.h"

/* Fills an empty `results`, in grid order. Fails unless the files are of one sweep and hold each of
 * its runs once; with `partial`, runs may be missing. */
bool merge_files(const char *const *paths, size_t count, bool partial, Results *results,
                 Failure *failure);

#endif
