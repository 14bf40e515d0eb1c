/* JSON from a stream, a token at a time: a tree of a whole trace would not fit in memory. */
#ifndef TRACE_JSON_TOKENS_H
#define TRACE_JSON_TOKENS_H

#include "trace/reading.h"

enum { TOKEN_END = -1, TOKEN_FAILED = -2 };

/* The first character of the next token, which is not consumed. */
int token_peek(TraceReading *reading);
bool token_expect(TraceReading *reading, char character);
/* Into `reading->json.string`. */
bool token_string(TraceReading *reading);
/* Also takes null and NaN for NaN, and true and false for 1 and 0. */
bool token_number(TraceReading *reading, int column, double *value);
bool token_skip_value(TraceReading *reading);

typedef enum { ITEM_FOUND, ITEM_NONE_LEFT, ITEM_FAILED } ItemResult;

/* Inside an array or an object: moves to the next item, or past the closing bracket. A member's key
 * is left in `reading->json.string`. */
ItemResult token_next_element(TraceReading *reading, bool first);
ItemResult token_next_member(TraceReading *reading, bool first);

#endif
