/* What the program leaves to iconv, fnmatch and wcwidth. `make test-musl` asks musl's too. */
#include "support/shell.h"

static void write_scene(void) {
    scratch_write_json(
        "s.json", "{'frames': 1, 'bodies': ["
                  "{'id': 'é', 'shape': {'type': 'circle', 'radius': 1}},"
                  "{'id': 'мяч', 'position': [5, 0], 'shape': {'type': 'circle', 'radius': 1}},"
                  "{'id': '球😀', 'position': [9, 0], 'shape': {'type': 'circle', 'radius': 1}}]}");
}

START_TEST(a_glob_picks_bodies_by_character) {
    static const char *const cases[][2] = {
        {"?", "é\n"}, {"??", "球😀\n"}, {"[а-я]*", "мяч\n"}, {"[!aé]?", "球😀\n"}};
    write_scene();
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const char *ids =
            shell_ok("phys2dsim run s.json --bodies '%s' | grep ^1, | cut -d, -f3", cases[i][0]);
        ck_assert_str_eq(ids, cases[i][1]);
    }
}
END_TEST

START_TEST(a_table_counts_columns_on_the_screen) {
    write_scene();
    const char *sweep = "phys2dsim sweep s.json --no-timing --format table --vary name=";
    ck_assert_str_eq(shell_ok("%s球😀,e\u0301,abcdef | sed 's/球😀/wide/; s/e\u0301/n/'", sweep),
                     shell_ok("%swide,n,abcdef", sweep));
}
END_TEST

START_TEST(utf16_is_read_whole_or_refused) {
    write_scene();
    shell_ok("iconv -f UTF-8 -t UTF-16 s.json >wide.json && phys2dsim run s.json >trace &&"
             "phys2dsim run wide.json | cmp - trace");
    assert_refused("printf '\\xff\\xfe{\\0\\0\\xd8}\\0' >half.json; phys2dsim run half.json",
                   "the UTF-16 text is damaged");
}
END_TEST

START_TEST(a_trace_in_a_legacy_encoding_is_named_as_the_cause) {
    const char *cause = "\"\\xe9\"", *advice = "save the file as UTF-8";
    write_scene();
    shell_ok(
        "phys2dsim run s.json --bodies é -o t.csv && iconv -f UTF-8 -t CP1252 t.csv >excel.csv");
    Outcome analysis = shell("phys2dsim analyze s.json excel.csv");
    ck_assert_int_eq(analysis.status, 2);
    assert_contains(analysis.err, cause);
    assert_contains(analysis.err, advice);
    assert_refused("phys2dsim sweep s.json --vary iterations=1 --against excel.csv", advice);
    Outcome difference = shell("phys2dsim diff t.csv excel.csv");
    ck_assert_int_eq(difference.status, 1);
    assert_contains(difference.out, cause);
    assert_contains(difference.out, advice);
    assert_lacks(shell_ok("phys2dsim diff excel.csv excel.csv"), advice);
}
END_TEST

SUITE(unicode, a_glob_picks_bodies_by_character, a_table_counts_columns_on_the_screen,
      utf16_is_read_whole_or_refused, a_trace_in_a_legacy_encoding_is_named_as_the_cause)
