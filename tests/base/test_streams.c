#include "base/csv.h"
#include "base/escape.h"
#include "base/output.h"
#include "support/random.h"
#include "support/shell.h"

static Output *begin_writing(const char *name, const char *content) {
    Failure failure = {0};
    Output *output = output_open(scratch_path(name), &failure);
    ck_assert_msg(output, "%s", failure.text);
    output_add(output, content);
    output_flush(output);
    return output;
}

START_TEST(a_file_is_replaced_whole_or_not_at_all) {
    shell_ok("echo old > file && chmod 640 file");
    output_abandon(begin_writing("file", "half"));
    ck_assert_str_eq(shell_ok("ls -A; cat file"), "file\nold\n");

    Output *output = begin_writing("file", "new\n");
    ck_assert_str_eq(scratch_read("file"), "old\n");
    ck_assert(output_close(output, &(Failure){0}));
    ck_assert_str_eq(shell_ok("ls -A; cat file; ls -l file | cut -c-10"),
                     "file\nnew\n-rw-r-----\n");
}
END_TEST

START_TEST(links_stay_links) {
    shell_ok("mkdir real links && ln -s ../real/file links/one && ln -s links/one two && ln -s "
             "loop loop");
    scratch_write("two", "through");
    ck_assert_str_eq(shell_ok("test -L two -a -L links/one && cat real/file"), "through");
    ck_assert_ptr_null(output_open(scratch_path("loop"), &(Failure){0}));
}
END_TEST

START_TEST(gzip_agrees_with_the_gzip_program) {
    const char *numbers = shell_ok("seq 60000 | tee plain");
    scratch_write("ours.gz", numbers);
    shell_ok("gzip -dc ours.gz | cmp - plain");
    shell_ok("(head -n 100 plain | gzip; tail -n +101 plain | gzip) > members; head -c 9000 "
             "members > cut");
    ck_assert(strcmp(scratch_read("members"), numbers) == 0);

    Text text = {0};
    Failure failure = {0};
    ck_assert(!input_read_all(scratch_path("cut"), SIZE_MAX, &text, &failure));
    assert_contains(failure.text, "cut short");
    ck_assert(!input_read_all(scratch_path("members"), 1000, &text, &failure));
    assert_contains(failure.text, "too large");
    text_free(&text);
}
END_TEST

static void random_field(uint64_t *seed, Text *field) {
    static const char *const parts[] = {"a", "é", ",", "\"", "\n", "\r", "=", "'", " ", "\t"};
    text_clear(field);
    for (int n = random_below(seed, 9); n > 0; n--)
        text_add(field, parts[random_below(seed, COUNT_OF(parts))]);
}

/* Long enough for records to straddle the reader's buffer many times. */
START_TEST(any_csv_field_reads_back) {
    enum { FIELDS = 90000, WIDTH = 3 };
    static const char *const line_ends[] = {"\n", "\r\n", "\r"};
    Text file = {0}, field = {0};
    uint64_t seed = 5;
    for (int i = 0; i < FIELDS; i++) {
        random_field(&seed, &field);
        escape_csv(&file, text_string(&field));
        text_add(&file, i % WIDTH == WIDTH - 1 ? line_ends[i / WIDTH % 3] : ",");
    }
    Input input;
    Failure failure = {0};
    ck_assert(input_open(&input, scratch_write("file", file.data), &failure));
    CsvReader reader = {.input = &input, .separator = ','};
    seed = 5;
    for (int i = 0; i < FIELDS; i++) {
        if (i % WIDTH == 0 &&
            (csv_next(&reader, &failure) != CSV_RECORD || reader.fields.count != WIDTH)) {
            ck_abort_msg("record %d: %s", i / WIDTH, failure.text);
        }
        random_field(&seed, &field);
        const char *found = unescape_formula(reader.fields.items[i % WIDTH].text);
        if (strcmp(found, text_string(&field)) != 0) ck_abort_msg("field %d is %s", i, found);
    }
    ck_assert_int_eq(csv_next(&reader, &failure), CSV_END);
    csv_free(&reader);
    input_close(&input);
    text_free(&file);
    text_free(&field);
}
END_TEST

SUITE(streams, a_file_is_replaced_whole_or_not_at_all, links_stay_links,
      gzip_agrees_with_the_gzip_program, any_csv_field_reads_back)
