/* Converts a scene exported from the R.U.B.E. editor into a scenario. */
#ifndef SCENARIO_IMPORT_H
#define SCENARIO_IMPORT_H

#include "scenario/scenario.h"

/* Fills `scenario`, which starts empty, with text that is known to load. Calls `warn` for each
 * thing that was left out or changed. */
bool import_rube(const ScenarioDocument *document, Text *scenario,
                 void (*warn)(void *context, const char *message), void *context, Failure *failure);

#endif
