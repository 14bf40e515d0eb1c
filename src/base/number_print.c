#include "base/number.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TEN(a) a "0" a "1" a "2" a "3" a "4" a "5" a "6" a "7" a "8" a "9"
#define HUNDRED(a)                                                                                 \
    TEN(a "0")                                                                                     \
    TEN(a "1")                                                                                     \
    TEN(a "2") TEN(a "3") TEN(a "4") TEN(a "5") TEN(a "6") TEN(a "7") TEN(a "8") TEN(a "9")

/* "000" to "999". Copies take four bytes, which is one instruction where three are two. */
static const char triples[3004] = HUNDRED("0") HUNDRED("1") HUNDRED("2") HUNDRED("3") HUNDRED("4")
    HUNDRED("5") HUNDRED("6") HUNDRED("7") HUNDRED("8") HUNDRED("9");

static inline char *print_below_thousand(char *out, uint64_t value) {
    size_t zeros = (size_t)(value < 100) + (size_t)(value < 10);
    memcpy(out, triples + 3 * value + zeros, 4);
    return out + 3 - zeros;
}

static inline char *print_triple(char *out, uint64_t value) {
    memcpy(out, triples + 3 * value, 4);
    return out + 3;
}

static char *print_unsigned(char *out, uint64_t value) {
    uint64_t groups[6];
    size_t count = 0;
    for (; value >= 1000; value /= 1000) groups[count++] = value % 1000;
    out = print_below_thousand(out, value);
    while (count > 0) out = print_triple(out, groups[--count]);
    return out;
}

char *number_print_integer(char *out, int64_t value) {
    if (value < 0) *out++ = '-';
    return print_unsigned(out, value < 0 ? 0 - (uint64_t)value : (uint64_t)value);
}

static char *print_fixed_slowly(char *out, double value, int decimals) {
    if (isnan(value)) return stpcpy(out, "nan");
    size_t length = (size_t)snprintf(out, NUMBER_CAPACITY, "%.*f", decimals, value);
    if (out[0] == '-' && strspn(out, "-0.") == length) memmove(out, out + 1, --length);
    return out + length;
}

/* Rounds |value| * scale to a whole number. The product is itself rounded, but that never carries
 * it across a half, which is a double: so only a product of exactly a half is in doubt. */
static inline bool round_scaled(double value, double scale, uint64_t *units) {
    double scaled = fabs(value) * scale;
    double rounded = (scaled + 0x1p52) - 0x1p52;
    if (!(scaled < 0x1p51) || fabs(scaled - rounded) == 0.5) return false;
    *units = (uint64_t)(int64_t)rounded;
    return true;
}

/* With no branch, since the sign of a small velocity is a coin toss. */
static inline char *print_sign(char *out, double value, uint64_t units) {
    *out = '-';
    return out + ((value < 0) & (units != 0));
}

__attribute__((noinline)) static char *print_fixed(char *out, double value, int decimals) {
    uint64_t scale = 1, units;
    for (int i = 0; i < decimals; i++) scale *= 10;
    if (!round_scaled(value, (double)scale, &units))
        return print_fixed_slowly(out, value, decimals);
    char *point = print_unsigned(print_sign(out, value, units), units / scale);
    if (decimals == 0) return point;
    /* A leading 1 keeps the fraction's zeros, and the point then takes its place. */
    char *end = print_unsigned(point, scale + units % scale);
    *point = '.';
    return end;
}

static char *print_exact_slowly(char *out, double value) {
    if (isnan(value)) return stpcpy(out, "nan");
    int length = 0;
    for (int digits = 15; digits <= 17; digits++) {
        length = snprintf(out, NUMBER_CAPACITY, "%.*g", digits, value);
        if (strtod(out, NULL) == value) break;
    }
    return out + length;
}

#ifdef __SIZEOF_INT128__
__extension__ typedef unsigned __int128 Wide;

/* The fewest digits that read back as `size`, which is digits / 10^decimals. 128 bits hold the sums
 * exactly for sizes from 1e-13 to 1e15. A power of two has a lopsided interval and is declined. */
static bool shortest_digits(double size, uint64_t *digits, int *decimals) {
    int exponent;
    uint64_t mantissa = (uint64_t)(frexp(size, &exponent) * 0x1p53);
    if (!(size >= 1e-13 && size < 1e15) || mantissa == (uint64_t)1 << 52) return false;

    *decimals = 16 - (int)floor((exponent - 1) * 0.30102999566398120);
    Wide fives = 1;
    for (int i = 0; i < *decimals; i++) fives *= 5;
    int shift = 54 - exponent - *decimals;
    Wide middle = 2 * fives * mantissa;
    /* Whole numbers in (low, high] read back as `size`. */
    uint64_t low = (uint64_t)((middle - fives) >> shift);
    uint64_t high = (uint64_t)((middle + fives) >> shift);
    uint64_t step = 1;
    for (; low / 10 < high / 10; low /= 10, high /= 10, step *= 10) --*decimals;

    *digits = (uint64_t)(middle >> shift) / step;
    Wide unit = (Wide)step << shift, twice_rest = 2 * (middle - *digits * unit);
    *digits += twice_rest > unit || (twice_rest == unit && *digits % 2 == 1);
    return true;
}
#else
static bool shortest_digits(double size, uint64_t *digits, int *decimals) {
    (void)size, (void)digits, (void)decimals;
    return false;
}
#endif

/* Laid out as %g does. */
__attribute__((noinline)) static char *print_exact(char *out, double value) {
    double size = fabs(value);
    if (size < 1e15 && size == floor(size)) return number_print_integer(out, (int64_t)value);
    uint64_t digits;
    int decimals;
    if (!isfinite(size) || !shortest_digits(size, &digits, &decimals)) {
        return print_exact_slowly(out, value);
    }
    char text[24];
    int length = (int)(print_unsigned(text, digits) - text), whole = length - decimals;
    bool scientific = whole < -3;
    int before_point = scientific ? 1 : whole;
    out = print_sign(out, value, digits);
    if (before_point <= 0) out = stpcpy(out, "0.000") - 3 - before_point;
    for (int i = 0; i < length; i++) {
        if (i > 0 && i == before_point) *out++ = '.';
        *out++ = text[i];
    }
    if (!scientific) return out;
    out = stpcpy(out, whole > -9 ? "e-0" : "e-");
    return print_unsigned(out, (uint64_t)(1 - whole));
}

char *number_print(char *out, double value, int decimals) {
    if (decimals == NUMBER_EXACT) return print_exact(out, value);
    uint64_t units;
    if (decimals != 6 || !round_scaled(value, 1e6, &units) || units >= 1000000000) {
        return print_fixed(out, value, decimals);
    }
    /* Nearly every number of a trace: three look-ups. */
    uint32_t thousandths = (uint32_t)units / 1000, whole = (uint32_t)units / 1000000;
    out = print_below_thousand(print_sign(out, value, units), whole);
    *out++ = '.';
    out = print_triple(out, thousandths - 1000 * whole);
    return print_triple(out, (uint32_t)units - 1000 * thousandths);
}

void text_number(Text *text, double value, int decimals) {
    char digits[NUMBER_CAPACITY];
    text_append(text, digits, (size_t)(number_print(digits, value, decimals) - digits));
}

BriefNumber number_brief(double value, int digits) {
    BriefNumber brief = {"nan"};
    if (isnan(value)) return brief;
    /* "1200" is easier on the eye than "1.2e+03". */
    (void)snprintf(brief.text, sizeof brief.text, "%.*g", digits, value + 0.0);
    if (strstr(brief.text, "e+") && fabs(value) < 1e7) {
        (void)snprintf(brief.text, sizeof brief.text, "%.0f", strtod(brief.text, NULL));
    }
    return brief;
}
