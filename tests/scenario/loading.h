/* Loads scenarios from C strings, in which ' stands for ". */
#ifndef TESTS_SCENARIO_LOADING_H
#define TESTS_SCENARIO_LOADING_H

#include "scenario/scenario.h"
#include "support/shell.h"

#define CIRCLE "'shape': {'type': 'circle', 'radius': 0.5}"
#define BALL "{'id': 'ball', " CIRCLE "}"

/* `settings` is "PATH=VALUE PATH=VALUE ...", or NULL. Results last until the test ends. */
const Scenario *load_with(const char *json, const char *settings); /* must load */
const char *errors_with(const char *json, const char *settings);   /* must not */
const char *warnings_of(const char *json);                         /* a line each */

static inline const Scenario *load(const char *json) { return load_with(json, NULL); }
static inline const char *errors_of(const char *json) { return errors_with(json, NULL); }

/* For a table of faulty texts, and a part of the error that each must give. */
typedef struct {
    const char *text, *error;
} Refusal;

/* Puts each text in place of the %s in `frame`. */
void assert_refusals(const char *frame, const Refusal *refusals, size_t count);

#define assert_vector(vector, wanted_x, wanted_y)                                                  \
    ck_assert_msg((vector).x == (wanted_x) && (vector).y == (wanted_y), "%s is (%g, %g)", #vector, \
                  (vector).x, (vector).y)

#endif
