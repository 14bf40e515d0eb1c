/* UTF-8. What is valid is decided here and not by a locale, so it is the same on every machine. */
#ifndef BASE_UTF8_H
#define BASE_UTF8_H

#include "base/text.h"

#include <stdint.h>

/* Moves `*at` past one character, and never past a NUL that follows a broken one. */
static inline uint32_t utf8_next(const char **at) {
    uint32_t code = (unsigned char)*(*at)++;
    if (code < 0xC0) return code;
    int following = 1 + (code >= 0xE0) + (code >= 0xF0);
    code &= 0x3FU >> following;
    for (; following > 0 && ((unsigned char)**at & 0xC0) == 0x80; following--) {
        code = code << 6 | ((unsigned char)*(*at)++ & 0x3FU);
    }
    return code;
}

/* The length of the valid character that starts here, or 0. */
size_t utf8_length(const char *text);
/* To end a message about a name from a file that matched nothing: "" if the name is valid. */
const char *utf8_advice(const char *name);
/* Copies one character and moves past it. One that is malformed is added as U+FFFD. */
void utf8_copy(Text *text, const char **at);

#endif
