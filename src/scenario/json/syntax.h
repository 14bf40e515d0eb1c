/* Finds places in cleaned JSON text. cJSON keeps no positions and gives no reasons, so the text is
 * walked again, but only once something is known to be wrong. */
#ifndef SCENARIO_JSON_SYNTAX_H
#define SCENARIO_JSON_SYNTAX_H

#include "scenario/json/source.h"

/* Says where and why the text is not JSON. `stop` is where cJSON gave up. */
void syntax_explain(const Source *source, size_t stop, Failure *failure);

/* The offset of the member or item that is reached from the root by taking child route[0], then
 * its child route[1], and so on. The text must be valid and hold that child. */
size_t syntax_locate(const Source *source, const size_t *route, size_t depth);

#endif
