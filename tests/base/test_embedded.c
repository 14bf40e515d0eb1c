#include "base/embedded.h"
#include "support/suite.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

START_TEST(each_file_matches_its_source) {
    for (const EmbeddedFile *file = embedded_files; file->path; file++) {
        FILE *source = fopen(file->path, "rb");
        ck_assert_msg(source, "cannot open %s", file->path);
        char *text = calloc(file->length + 1, 1);
        ck_assert_uint_eq(fread(text, 1, file->length + 1, source), file->length);
        ck_assert_msg(memcmp(text, file->text, file->length + 1) == 0, "%s differs", file->path);
        ck_assert_ptr_eq(embedded_find(file->path), file);
        free(text);
        fclose(source);
    }
}
END_TEST

START_TEST(a_prefix_lists_a_whole_folder) {
    glob_t sources;
    ck_assert_int_eq(glob("scenarios/*.json", 0, NULL, &sources), 0);
    size_t count;
    const EmbeddedFile *first = embedded_under("scenarios/", &count);
    ck_assert_uint_eq(count, sources.gl_pathc);
    for (size_t i = 0; i < count; i++) ck_assert_str_eq(first[i].path, sources.gl_pathv[i]);
    globfree(&sources);
}
END_TEST

START_TEST(an_unknown_path_finds_nothing) {
    size_t count = 1;
    embedded_under("nowhere/", &count);
    ck_assert_uint_eq(count, 0);
    ck_assert_ptr_null(embedded_find("scenarios/"));
}
END_TEST

SUITE(embedded, each_file_matches_its_source, a_prefix_lists_a_whole_folder,
      an_unknown_path_finds_nothing)
