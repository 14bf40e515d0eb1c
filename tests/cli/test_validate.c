#include "support/shell.h"

static void write_files(void) {
    scratch_write_json("my scene.json", "{'bodies': [{'type': 'static'}]}");
    scratch_write_json("odd.json", "{'bodies': [{'id': 'ghost'}]}");
    scratch_write_json("bad.json", "{'bodies': [], 'dt': 0, 'frames': -1}");
}

START_TEST(every_file_is_reported) {
    write_files();
    Outcome outcome = shell("phys2dsim validate bad.json absent.json odd.json 'my scene.json'");
    ck_assert_int_eq(outcome.status, 2);
    ck_assert_str_eq(
        outcome.out,
        "odd.json: ok, 1 body, 600 frames, 1 warning\nmy scene.json: ok, 1 body, 600 frames\n");
    assert_contains(outcome.err, "bad.json:1:16: dt");
    assert_contains(outcome.err, "bad.json:1:25: frames");
    assert_contains(outcome.err, "absent.json: No such file");
    assert_contains(outcome.err, "warning: odd.json: \"ghost\"");
}
END_TEST

START_TEST(a_folder_stands_for_the_scenarios_below_it) {
    write_files();
    shell_ok("mkdir -p all/more none && cp odd.json all/more && cp odd.json all/notes.txt");
    ck_assert_str_eq(shell("phys2dsim validate all").out,
                     "all/more/odd.json: ok, 1 body, 600 frames, 1 warning\n");
    assert_refused("phys2dsim validate none", "no .json file in none");
}
END_TEST

START_TEST(warnings_fail_only_when_strict) {
    write_files();
    ck_assert_int_eq(shell("phys2dsim validate odd.json").status, 0);
    ck_assert_int_eq(shell("phys2dsim validate odd.json --strict").status, 1);
    shell_ok("gzip <odd.json | phys2dsim validate - --strict --set bodies.ghost.type=static");
}
END_TEST

START_TEST(json_holds_errors_and_warnings) {
    write_files();
    Outcome outcome = shell("phys2dsim validate bad.json odd.json --json");
    ck_assert_int_eq(outcome.status, 2);
    ck_assert_str_eq(outcome.err, "");
    assert_contains(outcome.out, "\"valid\": false");
    assert_contains(outcome.out, "\"bad.json:1:16: dt");
    assert_contains(outcome.out, "has no shape");
}
END_TEST

SUITE(validate, every_file_is_reported, a_folder_stands_for_the_scenarios_below_it,
      warnings_fail_only_when_strict, json_holds_errors_and_warnings)
