#include "base/array.h"
#include "base/number.h"
#include "support/random.h"
#include "support/suite.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TRIALS = 60000 };

static const char *printed(double value, int decimals) {
    static char text[NUMBER_CAPACITY];
    *number_print(text, value, decimals) = '\0';
    return text;
}

/* Of every size, and often on or next to a tie at `decimals`. */
static double awkward_number(uint64_t *seed, int decimals) {
    double value = ldexp(random_between(seed, -1, 1), random_below(seed, 110) - 50);
    double tie = (random_below(seed, 2000000) - 1000000 + 0.5) / pow(10, decimals);
    switch (random_below(seed, 6)) {
    case 0: return tie;
    case 1: return nextafter(tie, value);
    case 2: return ldexp(random_below(seed, 4096) - 2048, -random_below(seed, 24));
    case 3: return random_between(seed, -1100, 1100);
    default: return value;
    }
}

/* Check's assertions write to a file each time, so the loops below only call one on a mismatch. */
START_TEST(fixed_numbers_have_the_digits_of_printf) {
    uint64_t seed = 1;
    for (int i = 0; i < TRIALS; i++) {
        int decimals = i % 2 ? 6 : random_below(&seed, NUMBER_MAX_DECIMALS + 1);
        double value = awkward_number(&seed, decimals);
        char expected[NUMBER_CAPACITY];
        snprintf(expected, sizeof expected, "%.*f", decimals, value);
        const char *unsigned_zero = expected + (expected[0] == '-' && strtod(expected, NULL) == 0);
        if (strcmp(printed(value, decimals), unsigned_zero) == 0) continue;
        ck_abort_msg("%a: %s, not %s", value, printed(value, decimals), unsigned_zero);
    }
}
END_TEST

START_TEST(edges_print_plainly) {
    ck_assert_str_eq(printed(-0.0, 6), "0.000000");
    ck_assert_str_eq(printed(-4e-7, 6), "0.000000");
    ck_assert_str_eq(printed(-0.5, 0), "0");
    ck_assert_str_eq(printed(999.9999996, 6), "1000.000000");
    ck_assert_str_eq(printed(-0.0, NUMBER_EXACT), "0");
    ck_assert_str_eq(printed(-NAN, 6), "nan");
    ck_assert_str_eq(printed(-INFINITY, NUMBER_EXACT), "-inf");
    ck_assert_uint_eq(strlen(printed(-DBL_MAX, NUMBER_MAX_DECIMALS)), 328);
    ck_assert_str_eq(number_brief(12345.6, 3).text, "12300");
    char text[NUMBER_CAPACITY];
    *number_print_integer(text, INT64_MIN) = '\0';
    ck_assert_str_eq(text, "-9223372036854775808");
}
END_TEST

START_TEST(exact_numbers_are_the_shortest_that_read_back) {
    uint64_t seed = 2;
    for (int i = 0; i < TRIALS; i++) {
        double value = awkward_number(&seed, i % 12) + 0.0;
        char expected[32];
        for (int digits = 15; digits <= 17; digits++) {
            snprintf(expected, sizeof expected, "%.*g", digits, value);
            if (strtod(expected, NULL) == value) break;
        }
        if (strcmp(printed(value, NUMBER_EXACT), expected) == 0) continue;
        ck_abort_msg("%a: %s, not %s", value, printed(value, NUMBER_EXACT), expected);
    }
}
END_TEST

START_TEST(scanning_agrees_with_strtod) {
    uint64_t seed = 3;
    for (int i = 0; i < TRIALS; i++) {
        int decimals = random_below(&seed, NUMBER_MAX_DECIMALS + 2) - 1;
        const char *text = printed(awkward_number(&seed, 6), decimals);
        char scientific[48];
        snprintf(scientific, sizeof scientific, "%.*e", random_below(&seed, 22),
                 awkward_number(&seed, 6));
        if (i % 3 == 0) text = scientific;
        double value;
        if (!number_parse(text, &value) || value != strtod(text, NULL)) ck_abort_msg("%s", text);
    }
}
END_TEST

START_TEST(the_quick_scan_takes_only_what_it_reads_right) {
    uint64_t seed = 6;
    int taken = 0;
    for (int i = 0; i < TRIALS; i++) {
        char text[NUMBER_CAPACITY], *end;
        size_t length = (size_t)(number_print(text, awkward_number(&seed, 6), 6) - text);
        text[length] = '\0';
        if (i % 2) text[random_below(&seed, (int)length)] = "-./:e \xB0"[random_below(&seed, 7)];
        double value;
        if (!number_scan_usual(text, length, &value)) continue;
        if (value != strtod(text, &end) || *end != '\0') ck_abort_msg("%s", text);
        taken++;
    }
    ck_assert_int_gt(taken, TRIALS / 3);
}
END_TEST

START_TEST(only_whole_finite_numbers_parse) {
    static const char *const refused[] = {"",    "-",     ".",   "1e",  "1 ", "0x10", "nan",
                                          "inf", "1e999", "1,5", "1/0", "1/", "/2"};
    double value;
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        ck_assert_msg(!number_parse_fraction(refused[i], &value), "%s", refused[i]);
    }
    ck_assert(number_parse_fraction("1/60", &value) && value == 1.0 / 60);
    ck_assert(number_parse("+.5E1", &value) && value == 5);
    int64_t integer;
    ck_assert(!number_parse_integer("99999999999999999999", &integer));
    ck_assert(!number_parse_integer("1.5", &integer));
}
END_TEST

SUITE(number, fixed_numbers_have_the_digits_of_printf, edges_print_plainly,
      exact_numbers_are_the_shortest_that_read_back, scanning_agrees_with_strtod,
      the_quick_scan_takes_only_what_it_reads_right, only_whole_finite_numbers_parse)
