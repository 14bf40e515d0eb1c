/* A growing string. Start from {0}. Running out of memory sets `failed` and drops what follows, so
 * a caller checks once, at the end. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    char *data; /* ends in a NUL once anything has been added */
    size_t length, capacity;
    bool failed;
} Text;

void text_append(Text *text, const char *bytes, size_t length);
void text_add(Text *text, const char *string);
void text_char(Text *text, char character);
void text_repeat(Text *text, const char *string, size_t times);
void text_printf(Text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));
void text_vprintf(Text *text, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));

/* Room for `length` more bytes at the end, or NULL. Follow with text_truncate to the new length. */
char *text_reserve(Text *text, size_t length);
void text_truncate(Text *text, size_t length);
void text_free(Text *text);

static inline const char *text_string(const Text *text) { return text->data ? text->data : ""; }
static inline void text_clear(Text *text) { text_truncate(text, 0); }

static inline const char *plural(int64_t count) { return count == 1 ? "" : "s"; }

/* These ignore the case of ASCII letters. */
bool same_word(const char *a, const char *b);
bool has_ending(const char *string, const char *ending);

#endif
