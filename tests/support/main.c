/* Runs every suite, or the one named by CK_RUN_SUITE. */
#include "support/suite.h"

#include <stdlib.h>

/* Long enough for the slowest test under a sanitizer on a busy machine. */
enum { TIMEOUT_SECONDS = 240 };

static SRunner *runner;

void suite_register(const char *name, const TTest *const *tests, size_t count) {
    TCase *cases = tcase_create(name);
    tcase_set_timeout(cases, TIMEOUT_SECONDS);
    for (size_t i = 0; i < count; i++) tcase_add_test(cases, tests[i]);
    Suite *suite = suite_create(name);
    suite_add_tcase(suite, cases);
    if (!runner) runner = srunner_create(NULL);
    srunner_add_suite(runner, suite);
}

int main(void) {
    if (!runner) return EXIT_FAILURE;
    srunner_run_all(runner, CK_ENV);
    /* Check itself counts a run of no tests as a success. */
    int passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
