/* Applies PATH=VALUE overrides to a document, which stays as it is. */
#ifndef SCENARIO_OVERRIDES_H
#define SCENARIO_OVERRIDES_H

#include "scenario/json/reader.h"

/* Points reader->root at a tree with reader->overrides applied in order. Only the containers on
 * their paths are copied, and every node from the file keeps its index, and so its line. */
void apply_overrides(Reader *reader, size_t count);

#endif
