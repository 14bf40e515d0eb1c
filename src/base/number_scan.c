#include "base/number.h"

#include "base/array.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_NUMBER = 512 };

static inline const char *scan_digits(const char *at, const char *end, uint64_t *value) {
    uint64_t sum = *value;
    for (; at < end && (unsigned char)(*at - '0') <= 9; at++)
        sum = 10 * sum + (uint64_t)(*at - '0');
    *value = sum;
    return at;
}

static const char *scan_word(const char *at, const char *end, double *value) {
    static const char *const words[] = {"nan", "infinity", "inf"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        size_t length = strlen(words[i]);
        if ((size_t)(end - at) < length || strncasecmp(at, words[i], length) != 0) continue;
        *value = i == 0 ? (double)NAN : (double)INFINITY;
        return at + length;
    }
    return NULL;
}

/* Returns `at` if no exponent stands there. */
static const char *skip_exponent(const char *at, const char *end) {
    if (at == end || (*at != 'e' && *at != 'E')) return at;
    const char *digits = at + 1;
    if (digits < end && (*digits == '-' || *digits == '+')) digits++;
    uint64_t ignored = 0;
    const char *after = scan_digits(digits, end, &ignored);
    return after > digits ? after : at;
}

__attribute__((noinline)) static const char *scan_slowly(const char *text, const char *end,
                                                         double *value) {
    char copy[LONGEST_NUMBER];
    size_t length = (size_t)(end - text);
    if (length >= sizeof copy) return NULL;
    memcpy(copy, text, length);
    copy[length] = '\0';
    *value = strtod(copy, NULL);
    return end;
}

const char *number_scan(const char *text, const char *end, double *value, int *decimals) {
    static const double tens[] = {1,   1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                  1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    static const double signs[] = {1, -1};
    if (text == end) return NULL;
    bool negative = *text == '-';
    const char *start = text + (negative | (*text == '+'));
    uint64_t mantissa = 0;
    const char *at = scan_digits(start, end, &mantissa);
    ptrdiff_t whole = at - start, places = 0;
    if (at < end && *at == '.') {
        const char *fraction = at + 1;
        at = scan_digits(fraction, end, &mantissa);
        places = at - fraction;
    }
    if (whole + places == 0) {
        if (decimals) *decimals = 0;
        at = scan_word(start, end, value);
        if (at) *value *= signs[negative];
        return at;
    }
    const char *after = skip_exponent(at, end);
    if (decimals) *decimals = after == at ? (int)places : NUMBER_EXACT;
    if (after != at || whole + places > 15) return scan_slowly(text, after, value);
    /* Both are exact doubles, so the one division rounds correctly. */
    *value = (double)(int64_t)mantissa / tens[places] * signs[negative];
    return at;
}

static bool parse_span(const char *text, const char *end, double *value) {
    return number_scan(text, end, value, NULL) == end && isfinite(*value);
}

bool number_parse(const char *text, double *value) {
    return parse_span(text, text + strlen(text), value);
}

bool number_parse_integer(const char *text, int64_t *value) {
    char *end;
    errno = 0;
    *value = strtoll(text, &end, 10);
    return end != text && *end == '\0' && errno == 0;
}

bool number_parse_fraction(const char *text, double *value) {
    const char *slash = strchr(text, '/');
    if (!slash) return number_parse(text, value);
    double above, below;
    if (!parse_span(text, slash, &above) || !number_parse(slash + 1, &below) || below == 0) {
        return false;
    }
    *value = above / below;
    return isfinite(*value);
}
