/* The VALUES of --vary PATH=VALUES: a comma-separated list, any item of which may be a range.
 *
 *     impulse,substep    1..20    0..1:0.1    1..64:x2    1/30..1/240:x2    [0,-9.81],[0,-1.6] */
#ifndef SWEEP_VALUES_H
#define SWEEP_VALUES_H

#include "base/array.h"
#include "base/failure.h"

enum { SWEEP_MAX_RUNS = 1000000 };

/* Each value is text for an override, owned by the list. Start from {0}. */
typedef ARRAY(char *) Values;

bool values_expand(const char *text, Values *values, Failure *failure);
void values_free(Values *values);

#endif
