#include "base/number.h"

#include "base/array.h"
#include "base/bytes.h"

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
static const char *scan_exponent(const char *at, const char *end, ptrdiff_t *exponent) {
    enum { MOST_DIGITS = 4, BEYOND_ANY_DOUBLE = 99999 };
    if (at == end || (*at != 'e' && *at != 'E')) return at;
    const char *digits = at + 1;
    if (digits < end && (*digits == '-' || *digits == '+')) digits++;
    uint64_t size = 0;
    const char *after = scan_digits(digits, end, &size);
    *exponent = after - digits > MOST_DIGITS ? BEYOND_ANY_DOUBLE : (ptrdiff_t)size;
    if (digits[-1] == '-') *exponent = -*exponent;
    return after > digits ? after : at;
}

/* mantissa / 10^places, correctly rounded, for the 17 digits of an exact trace. The quotient has
 * ten bits to spare, and its lowest records that there was a remainder. */
static bool divide_exactly(uint64_t mantissa, ptrdiff_t places, double *value) {
#ifdef __SIZEOF_INT128__
    if (mantissa == 0 || places < 0 || places > 27) return false;
    uint64_t fives = 1;
    for (ptrdiff_t i = 0; i < places; i++) fives *= 5;
    int raised = __builtin_clzll(mantissa), lowered = __builtin_clzll(fives);
    __extension__ unsigned __int128 above = (unsigned __int128)(mantissa << raised) << 63;
    uint64_t quotient = (uint64_t)(above / (fives << lowered));
    quotient |= (uint64_t)above != quotient * (fives << lowered);
    *value = ldexp((double)quotient, lowered - raised - 63 - (int)places);
    return true;
#else
    (void)mantissa, (void)places, (void)value;
    return false;
#endif
}

/* A number with an exponent, or with too many digits for one division of doubles. */
__attribute__((noinline)) static bool convert_long(const char *start, const char *digits_end,
                                                   const char *end, uint64_t mantissa,
                                                   ptrdiff_t places, double *value) {
    const char *first = start;
    while (first < digits_end && (*first == '0' || *first == '.')) first++;
    if (digits_end - first <= 19 && divide_exactly(mantissa, places, value)) return true;
    char copy[LONGEST_NUMBER];
    size_t length = (size_t)(end - start);
    if (length >= sizeof copy) return false;
    memcpy(copy, start, length);
    copy[length] = '\0';
    *value = strtod(copy, NULL);
    return true;
}

static const double signs[] = {1, -1};

bool number_scan_usual(const char *text, size_t length, double *value) {
    if (length < 8 || length > 15 || text[length - 7] != '.') return false;
    bool negative = *text == '-';
    const char *last_eight = text + length - 8;
    uint64_t tens = 0;
    if (scan_digits(text + negative, last_eight, &tens) != last_eight) return false;
    /* "d.dddddd" becomes the digits 0ddddddd, which are then added up in pairs, fours and eights.
     */
    uint64_t word = eight_bytes(last_eight) ^ in_every_byte('0');
    word = (word >> 16 << 16) | (word & 0xFF) << 8;
    if (bytes_below(word, 10) != in_every_byte(0x80)) return false;
    word = (word * 10 + (word >> 8)) & 0x00FF00FF00FF00FFU;
    word = (word * 100 + (word >> 16)) & 0x0000FFFF0000FFFFU;
    word = (word * 10000 + (word >> 32)) & 0xFFFFFFFFU;
    *value = (double)(int64_t)(tens * 10000000 + word) / 1e6 * signs[negative];
    return true;
}

const char *number_scan(const char *text, const char *end, double *value, int *decimals) {
    static const double tens[] = {1,   1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                  1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    if (text == end) return NULL;
    bool negative = *text == '-';
    const char *start = text + (negative | (*text == '+'));
    uint64_t mantissa = 0;
    const char *at = scan_digits(start, end, &mantissa);
    ptrdiff_t whole = at - start, places = 0, exponent = 0;
    if (at < end && *at == '.') {
        const char *fraction = at + 1;
        at = scan_digits(fraction, end, &mantissa);
        places = at - fraction;
    }
    const char *after = scan_exponent(at, end, &exponent);
    if (decimals) *decimals = after == at ? (int)places : NUMBER_EXACT;
    if (whole + places == 0) {
        after = scan_word(start, end, value);
    } else if (after == at && whole + places <= 15) {
        /* Both are exact doubles, so the one division rounds correctly. */
        *value = (double)(int64_t)mantissa / tens[places];
    } else if (!convert_long(start, at, after, mantissa, places - exponent, value)) {
        after = NULL;
    }
    if (after) *value *= signs[negative];
    return after;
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
