/* Not fnmatch: without a locale it takes a character of several bytes for several characters. */
#include "base/glob.h"

#include "base/utf8.h"

#include <string.h>

/* `*pattern` stands after the "[", and `close` at the "]". */
static bool match_set(const char **pattern, const char *close, uint32_t character) {
    const char *at = *pattern;
    bool negated = *at == '!' || *at == '^', found = false;
    for (at += negated; at < close;) {
        uint32_t low = utf8_next(&at), high = low;
        if (*at == '-' && at + 1 < close) {
            at++;
            high = utf8_next(&at);
        }
        found |= low <= character && character <= high;
    }
    *pattern = close + 1;
    return found != negated;
}

static bool match_one(const char **pattern, uint32_t character) {
    if (**pattern == '\0') return false;
    uint32_t wanted = utf8_next(pattern);
    if (wanted == '?') return true;
    if (wanted == '[' && **pattern != '\0') {
        const char *close = strchr(*pattern + 1, ']');
        if (close) return match_set(pattern, close, character);
    }
    if (wanted == '\\' && **pattern != '\0') wanted = utf8_next(pattern);
    return wanted == character;
}

bool glob_match(const char *pattern, const char *name) {
    if (strcmp(pattern, name) == 0) return true;
    /* Only the latest star ever has to take more of the name. */
    const char *after_star = NULL, *star_end = name;
    while (*name != '\0') {
        if (*pattern == '*') {
            after_star = ++pattern;
            star_end = name;
        } else if (!match_one(&pattern, utf8_next(&name))) {
            if (!after_star) return false;
            (void)utf8_next(&star_end);
            pattern = after_star;
            name = star_end;
        }
    }
    return pattern[strspn(pattern, "*")] == '\0';
}

bool glob_match_any(const char *const *patterns, size_t count, const char *name) {
    for (size_t i = 0; i < count; i++) {
        if (glob_match(patterns[i], name)) return true;
    }
    return count == 0;
}
