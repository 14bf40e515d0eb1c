#include "base/escape.h"
#include "base/glob.h"
#include "base/json_writer.h"
#include "base/names.h"
#include "base/suggest.h"
#include "base/table.h"
#include "support/suite.h"

#include <math.h>
#include <stdio.h>

static void check_escape(void (*escape)(Text *, const char *), const char *raw,
                         const char *expected) {
    Text text = {0};
    escape(&text, raw);
    ck_assert_str_eq(text_string(&text), expected);
    text_free(&text);
}

START_TEST(text_stays_text_in_each_language) {
    check_escape(escape_json, "a\"\\\n</script>\x01é", "\"a\\\"\\\\\\n\\u003c/script>\\u0001é\"");
    check_escape(escape_json, "caf\xE9 \xC0\xAF \xED\xA0\x80", "\"caf\uFFFD \uFFFD \uFFFD\"");
    check_escape(escape_xml, "<a href='x'>&\"\x02\xFF",
                 "&lt;a href=&#39;x&#39;&gt;&amp;&quot;\uFFFD\uFFFD");
    check_escape(escape_csv, "a,\"b\"", "\"a,\"\"b\"\"\"");
    check_escape(escape_csv, "=SUM(A1)", "'=SUM(A1)");
    check_escape(escape_csv, "'=1", "''=1");
    check_escape(escape_csv, "'tis", "'tis");
    check_escape(escape_shell, "a/b.json", "a/b.json");
    check_escape(escape_shell, "it's $x", "'it'\\''s $x'");
    check_escape(escape_terminal, "\033[2J", "\\x1b[2J");
    check_escape(escape_terminal,
                 "\xC2\x9B"
                 "2J \x9B é\n",
                 "\\x9b2J \\x9b é\\x0a");
    check_escape(escape_terminal, "b\xE4ll\xE9", "b\\xe4ll\\xe9");
    check_escape(escape_json, "\xC2\x9B", "\"\\u009b\"");
    check_escape(escape_xml, "\uFFFE\uFFFF\U0001FFFF", "\uFFFD\uFFFD\U0001FFFF");
    check_escape(escape_shell, "a\033'", "'a'$'\\033'''\\'''");
    check_escape(escape_shell_path, "--a b", "./'--a b'");
    ck_assert_str_eq(unescape_formula("''=1"), "'=1");
    ck_assert_str_eq(unescape_formula("'tis"), "'tis");
}
END_TEST

START_TEST(formatted_text_grows) {
    Text text = {0};
    for (int width = 1; width <= 400; width++) text_printf(&text, "%*d", width, 7);
    ck_assert_uint_eq(text.length, 400 * 401 / 2);
    ck_assert_uint_eq(strlen(text.data), text.length);
    ck_assert_ptr_null(text_reserve(&text, SIZE_MAX - 1));
    ck_assert(text.failed);
    text_free(&text);
}
END_TEST

START_TEST(globs_count_characters_and_not_bytes) {
    static const char *const matching[][2] = {
        {"球?", "球é"}, {"box[1]", "box[1]"}, {"box[1]", "box1"}, {"[а-я]*", "жук"},
        {"*", ".a/b"},  {"[!a-c]", "é"},      {"a\\*", "a*"},     {"*", ""}};
    static const char *const others[][2] = {{"??", "é"},    {"a_???", "a_球"},  {"[а-я]", "é"},
                                            {"[a-z]", "B"}, {"ball", "ball_1"}, {"a\\*", "ab"}};
    for (size_t i = 0; i < COUNT_OF(matching); i++)
        ck_assert_msg(glob_match(matching[i][0], matching[i][1]), "%s", matching[i][0]);
    for (size_t i = 0; i < COUNT_OF(others); i++)
        ck_assert_msg(!glob_match(others[i][0], others[i][1]), "%s", others[i][0]);
}
END_TEST

START_TEST(names_keep_their_numbers) {
    NameTable table = {0};
    ck_assert_int_eq(names_find(&table, "a"), NAME_NONE);
    for (int i = 0; i < 10000; i++) {
        char name[32];
        snprintf(name, sizeof name, "body_%d", i % 5000);
        if (names_add(&table, name) != i % 5000) ck_abort_msg("%s", name);
    }
    ck_assert_int_eq(names_find(&table, "body_4321"), 4321);
    ck_assert_str_eq(table.list.items[17], "body_17");
    names_free(&table);
}
END_TEST

static const char *suggest(const char *word) {
    static const char *const known[] = {"frames", "format", "iterations", "dt"};
    Suggestion suggestion = {.word = word};
    for (size_t i = 0; i < COUNT_OF(known); i++) suggestion_offer(&suggestion, known[i]);
    return suggestion.best;
}

START_TEST(only_near_words_are_suggested) {
    ck_assert_str_eq(suggest("farmes"), "frames");
    ck_assert_str_eq(suggest("iter"), "iterations");
    ck_assert_ptr_null(suggest("colour"));
}
END_TEST

START_TEST(tables_align_wide_characters) {
    Table table = {.alignment = "lrl", .indent = 1};
    table_header(&table, "id\tn\tnote");
    table_cell(&table, STYLE_BAD, "球球");
    table_cell(&table, STYLE_PLAIN, "%d", 100);
    table_cell(&table, STYLE_PLAIN, "%s", "");
    Text text = {0};
    table_finish(&table, &text);
    ck_assert_str_eq(text.data, " id      n  note\n 球球  100\n");
    text_free(&text);
}
END_TEST

START_TEST(json_nests_and_has_no_nan) {
    Text text = {0};
    JsonWriter json = {.text = &text};
    json_begin_object(&json, NULL);
    json_begin_array(&json, "none");
    json_end(&json);
    json_begin_array(&json, "some");
    json_put_number(&json, NULL, 0.1);
    json_put_number(&json, NULL, NAN);
    json_end(&json);
    json_end(&json);
    ck_assert_str_eq(text.data, "{\n  \"none\": [],\n  \"some\": [\n    0.1,\n    null\n  ]\n}\n");
    text_free(&text);
}
END_TEST

SUITE(text, text_stays_text_in_each_language, formatted_text_grows,
      globs_count_characters_and_not_bytes, names_keep_their_numbers, only_near_words_are_suggested,
      tables_align_wide_characters, json_nests_and_has_no_nan)
