#include "support/shell.h"

START_TEST(every_listed_example_is_its_file) {
    shell_ok(
        "phys2dsim example >list && [ $(wc -l <list) = $(ls \"$ROOT\"/scenarios/*.json | wc -l) ] "
        "&&"
        "while read name rest; do [ -n \"$rest\" ] &&"
        "  phys2dsim example $name | cmp - \"$ROOT/scenarios/$name.json\" || exit 1; done <list");
    assert_contains(shell_ok("phys2dsim example --json"), "\"name\": \"bounce\"");
}
END_TEST

START_TEST(an_example_can_be_saved) {
    shell_ok("phys2dsim example bounce.json -o mine.json && phys2dsim validate mine.json");
    assert_refused("phys2dsim example bonce", "did you mean \"bounce\"");
}
END_TEST

SUITE(example, every_listed_example_is_its_file, an_example_can_be_saved)
