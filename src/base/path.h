/* The names of files. */
#ifndef BASE_PATH_H
#define BASE_PATH_H

#include "base/text.h"

/* Whether it is "-", which stands for standard input or output. */
bool is_standard_stream(const char *path);
/* Whether both paths lead to one regular file that exists. */
bool same_file(const char *path, const char *other);
/* Replaces `stem` with the name less its folder and its ending: "a" for both x/a.json and
 * a.json.gz. */
void path_stem(const char *path, Text *stem);

#endif
