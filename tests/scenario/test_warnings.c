#include "scenario/loading.h"
#include "support/random.h"

#include <math.h>

/* Two balls that overlap by 0.25, with more keys for each and for the top level. */
#define CLOSE(first, second, top)                                                                  \
    "{'bodies': [{'id': 'a', " CIRCLE first "}, {'id': 'b', 'position': [0.75, 0], " CIRCLE second \
    "}]" top "}"
#define JOINED(more) ", 'joints': [{'type': 'weld', 'a': 'b', 'b': 'a'" more "}]"

START_TEST(overlap_names_both_bodies) {
    const char *warning = "\"a\" and \"b\" overlap by 0.25 m";
    assert_contains(warnings_of(CLOSE("", "", "")), warning);
    assert_contains(warnings_of(CLOSE(", 'type': 'static'", ", 'spawn': 9", "")), warning);
    assert_contains(warnings_of(CLOSE("", "", JOINED(", 'collide': true"))), warning);
}
END_TEST

START_TEST(harmless_overlap_is_passed_over) {
    ck_assert_str_eq(warnings_of(CLOSE(", 'trigger': true", "", "")), "");
    ck_assert_str_eq(warnings_of(CLOSE(", 'filter': {'mask': 2}", "", "")), "");
    ck_assert_str_eq(warnings_of(CLOSE("", ", 'spawn': 9", "")), "");
    ck_assert_str_eq(warnings_of(CLOSE(", 'type': 'static'", ", 'type': 'kinematic'", "")), "");
    ck_assert_str_eq(warnings_of(CLOSE("", "", JOINED(""))), "");
    ck_assert_str_eq(warnings_of("{'bodies': [{'shape': {'type': 'box', 'size': 0.1}, 'repeat':"
                                 "{'count': 55, 'layout': 'pyramid', 'step': [0.1, 0.1]}}]}"),
                     "");
}
END_TEST

START_TEST(overlaps_agree_with_all_pairs) {
    enum { COUNT = 150, LISTED = 5 };
    uint64_t seed = 5;
    double x[COUNT], y[COUNT];
    int pairs = 0;
    Text json = {0}, wanted = {0};
    text_add(&json, "{'bodies': [");
    for (int i = 0; i < COUNT; i++) {
        x[i] = random_below(&seed, 100) / 8.0;
        y[i] = random_below(&seed, 100) / 8.0;
        text_printf(&json, "{'position': [%g, %g], " CIRCLE "},", x[i], y[i]);
        for (int j = 0; j < i; j++) pairs += hypot(x[i] - x[j], y[i] - y[j]) < 0.999;
    }
    text_add(&json, "]}");
    text_printf(&wanted, "\n%d more pairs", pairs - LISTED);
    assert_contains(warnings_of(json.data), wanted.data);
    text_free(&json);
    text_free(&wanted);
}
END_TEST

START_TEST(a_heap_on_one_spot_is_not_searched_to_the_end) {
    assert_contains(warnings_of("{'bodies': [{" CIRCLE ", 'repeat': {'count': 10000}}]}"),
                    "at least");
}
END_TEST

#define SPRITE "{'id': 'hero', 'shape': {'type': 'box', 'size': [32, 48]}, 'position': [400, 300]}"

START_TEST(pixels_are_noticed) {
    assert_contains(
        warnings_of("{'gravity': [0, 980], 'bodies': [{'shape': {'type': 'box', 'size': 4}}]}"),
        "pixels");
    assert_contains(warnings_of("{'bodies': [" SPRITE "]}"),
                    "pixels: its smallest dynamic body, \"hero\", is 48 m");
    ck_assert_str_eq(warnings_of("{'units_per_meter': 32, 'bodies': [" SPRITE "]}"), "");
    ck_assert_str_eq(warnings_of("{'bodies': [" SPRITE ", " BALL "]}"), "");
}
END_TEST

START_TEST(odd_bodies_are_named) {
    assert_contains(warnings_of("{'bodies': [{'id': 'ghost'}]}"),
                    "\"ghost\" is dynamic but has no shape");
    assert_contains(warnings_of("{'bodies': [{'repeat': {'count': 10}}]}"), "7 more");
    assert_contains(warnings_of("{'bodies': [{'type': 'static', 'velocity': [1, 0]}]}"),
                    "is static");
    ck_assert_str_eq(warnings_of("{'bodies': [{'type': 'static'}]}"), "");
}
END_TEST

SUITE(scenario_warnings, overlap_names_both_bodies, harmless_overlap_is_passed_over,
      overlaps_agree_with_all_pairs, a_heap_on_one_spot_is_not_searched_to_the_end,
      pixels_are_noticed, odd_bodies_are_named)
