/* Each test file ends with SUITE(name, test, ...), which is all it takes to be run. */
#ifndef TESTS_SUPPORT_SUITE_H
#define TESTS_SUPPORT_SUITE_H

#include <check.h>
#include <stddef.h>

/* Check keeps this deprecated macro, which would hide the function in base/failure.h. */
#undef fail

void suite_register(const char *name, const TTest *const *tests, size_t count);

#define SUITE(name, ...)                                                                           \
    __attribute__((constructor)) static void register_##name(void) {                               \
        const TTest *const tests[] = {__VA_ARGS__};                                                \
        suite_register(#name, tests, sizeof tests / sizeof(const TTest *));                        \
    }

#endif
