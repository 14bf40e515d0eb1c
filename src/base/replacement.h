/* The file behind an Output: a temporary one, renamed over its target once it is whole. */
#ifndef BASE_REPLACEMENT_H
#define BASE_REPLACEMENT_H

#include "base/text.h"

typedef struct {
    int descriptor;
    Text target, temporary; /* empty when writing in place */
} Replacement;

/* Both return 0 or an errno. Follow replacement_open with replacement_close even if it fails. */
int replacement_open(Replacement *file, const char *path); /* NULL is standard output */
int replacement_close(Replacement *file, bool keep);

#endif
