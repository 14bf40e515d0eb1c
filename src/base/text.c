#include "base/text.h"

#include "base/array.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

char *text_reserve(Text *text, size_t length) {
    if (text->failed) return NULL;
    if (length >= text->capacity - text->length) {
        size_t wanted = text->length + length + 1;
        if (wanted <= length ||
            !array_grow(&text->data, &text->capacity, text->length, wanted, 1)) {
            text->failed = true;
            return NULL;
        }
        text->data[text->length] = '\0';
    }
    return text->data + text->length;
}

void text_truncate(Text *text, size_t length) {
    if (!text->data) return;
    text->length = length;
    text->data[length] = '\0';
}

void text_append(Text *text, const char *bytes, size_t length) {
    char *end = text_reserve(text, length);
    if (!end) return;
    if (length > 0) memcpy(end, bytes, length);
    text_truncate(text, text->length + length);
}

void text_add(Text *text, const char *string) { text_append(text, string, strlen(string)); }

void text_char(Text *text, char character) { text_append(text, &character, 1); }

void text_repeat(Text *text, const char *string, size_t times) {
    for (size_t i = 0; i < times; i++) text_add(text, string);
}

void text_vprintf(Text *text, const char *format, va_list arguments) {
    enum { USUAL_LENGTH = 128 };
    char *end = text_reserve(text, USUAL_LENGTH);
    if (!end) return;
    size_t room = text->capacity - text->length;
    va_list first_try;
    va_copy(first_try, arguments);
    int printed = vsnprintf(end, room, format, first_try);
    va_end(first_try);
    size_t length = printed > 0 ? (size_t)printed : 0;
    if (length >= room) {
        end = text_reserve(text, length);
        if (end) (void)vsnprintf(end, length + 1, format, arguments);
    }
    if (printed < 0) text->failed = true;
    text_truncate(text, text->length + (end ? length : 0));
}

void text_printf(Text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(text, format, arguments);
    va_end(arguments);
}

void text_free(Text *text) {
    array_release(&text->data);
    *text = (Text){0};
}

bool same_word(const char *a, const char *b) { return strcasecmp(a, b) == 0; }

bool has_ending(const char *string, const char *ending) {
    size_t length = strlen(string), tail = strlen(ending);
    return length >= tail && same_word(string + length - tail, ending);
}
