/* UTF-8, and UTF-16 turned into it. */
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
/* Copies one character and moves past it. One that is malformed is added as U+FFFD. */
void utf8_copy(Text *text, const char **at);
/* Half a UTF-16 pair is added as it stands, and is then not a valid character. */
void utf8_add(Text *text, uint32_t code);
/* Returns the count of bytes used, which leaves out a last character that is not whole. */
size_t utf8_add_utf16(Text *text, const char *bytes, size_t length, bool big_endian);

static inline bool utf16_starts_pair(uint32_t unit) { return unit >> 10 == 0xD800 >> 10; }
uint32_t utf16_join(uint32_t first, uint32_t second);

#endif
