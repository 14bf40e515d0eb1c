/* What is too large is refused before it takes memory or time, and a lack of memory is an error. */
#include "scenario/loading.h"

#ifndef __has_feature
#define __has_feature(feature) 0 /* NOLINT: gcc lacks it */
#endif

/* A sanitizer reserves terabytes of addresses, so under one the cap is on single allocations. */
#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
#define CAP "ASAN_OPTIONS=$ASAN_OPTIONS:max_allocation_size_mb=%d; export ASAN_OPTIONS; "
#else
#define CAP "ulimit -v $((%d * 1024)); "
#endif

static Outcome validate_capped(int megabytes, const char *path) {
    return shell(CAP "ulimit -t 20; phys2dsim validate %s", megabytes, path);
}

static void assert_over_limit(const char *start, const char *part, size_t times, const char *end,
                              const char *error) {
    Text json = {0};
    text_add(&json, start);
    text_repeat(&json, part, times);
    text_add(&json, end);
    scratch_write_json("large.json", json.data);
    text_free(&json);
    Outcome outcome = validate_capped(64, "large.json");
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, error);
}

START_TEST(limits_are_met_in_little_memory) {
    assert_over_limit("", "[", 1000000, "", "nested deeper than the limit of 64");
    assert_over_limit("{'bodies': [{'repeat': {'count': 1e9}}", "", 0, "]}", "at most 4000000");
    assert_over_limit("{'bodies': [", "{'repeat': {'count': 3000000}},", 50, "]}",
                      "6000000 bodies; the limit is 4000000");
    assert_over_limit("{'bodies': [{'repeat': {'count': 1000000}, 'shapes': [",
                      "{'type': 'box', 'size': 1},", 9, "]}]}",
                      "9000000 shapes; the limit is 8000000");
    assert_over_limit("{'bodies': [{'shape': {'type': 'polygon', 'vertices': [", "[0,0],", 2001,
                      "]}}]}", "to 2000 vertices, not 2001");
    assert_over_limit("{'bodies': [{'shape': {'type': 'chain', 'vertices': [", "[0,0],", 100001,
                      "]}}]}", "to 100000 vertices");
    assert_over_limit(
        "{'bodies': [{'repeat': {'count': 1000000}, 'shape': {'type': 'chain', 'vertices': [",
        "[0,0],[1,0],", 20, "]}}]}", "40000000 vertices; the limit is 32000000");
    assert_over_limit("{'bodies': [{'repeat': {'count': 2000}, 'shape': "
                      "{'type': 'polygon', 'vertices': [[0,1],[1,0],",
                      "[0,0],", 100, "]}}]}", "the limit is 200000");
    assert_over_limit("{'bodies': [{'id': '", "x", 1001, "'}]}", "limit of 1000 bytes");
}
END_TEST

START_TEST(a_huge_file_is_not_read) {
    shell_ok("truncate -s 300M huge.json");
    assert_contains(validate_capped(64, "huge.json").err, "larger than the limit of 256 MiB");
    ck_assert_int_eq(validate_capped(64, "/dev/zero").status, 2);
}
END_TEST

START_TEST(running_out_of_memory_is_an_error) {
    scratch_write_json("many.json",
                       "{'bodies': [{" CIRCLE
                       ", 'repeat': {'count': 200000, 'step': [2, 0], 'spread': {'size': 0.1}}}]}");
    int refusals = 0;
    for (int megabytes = 12; megabytes < 130; megabytes += megabytes / 2) {
        Outcome outcome = validate_capped(megabytes, "many.json");
        if (outcome.status == 0) break;
        ck_assert_int_eq(outcome.status, 2);
        assert_contains(outcome.err, "out of memory");
        refusals++;
    }
    ck_assert_int_gt(refusals, 0);
}
END_TEST

SUITE(scenario_limits, limits_are_met_in_little_memory, a_huge_file_is_not_read,
      running_out_of_memory_is_an_error)
