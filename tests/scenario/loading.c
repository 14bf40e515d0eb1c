#include "scenario/loading.h"

#include "base/arena.h"
#include "base/array.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_OVERRIDES = 16 };

static Arena texts;
static ARRAY(Scenario *) scenarios;

__attribute__((destructor)) static void free_results(void) {
    for (size_t i = 0; i < scenarios.count; i++) scenario_free(scenarios.items[i]);
    array_free(&scenarios);
    arena_free(&texts);
}

static char *with_quotes(const char *text) {
    char *copy = arena_copy_text(&texts, text);
    ck_assert_ptr_nonnull(copy);
    for (char *at = copy; (at = strchr(at, '\'')) != NULL;) *at = '"';
    return copy;
}

static const Scenario *try_load(const char *json, const char *settings, Failure *failure) {
    Override overrides[MOST_OVERRIDES];
    size_t count = 0;
    char *rest = NULL, *word = strtok_r(with_quotes(settings ? settings : ""), " ", &rest);
    for (; word && count < MOST_OVERRIDES; word = strtok_r(NULL, " ", &rest)) {
        size_t length = strcspn(word, "=");
        word[length] = '\0';
        overrides[count++] = (Override){word, word + length + 1};
    }
    ScenarioDocument *document =
        scenario_document_parse("scene.json", with_quotes(json), strlen(json), failure);
    Scenario *scenario = document ? scenario_build(document, overrides, count, failure) : NULL;
    scenario_document_free(document);
    ck_assert(array_push(&scenarios, scenario));
    return scenario;
}

const Scenario *load_with(const char *json, const char *settings) {
    Failure failure = {0};
    const Scenario *scenario = try_load(json, settings, &failure);
    ck_assert_msg(scenario, "%.1000s", failure.text);
    return scenario;
}

const char *errors_with(const char *json, const char *settings) {
    Failure failure = {0};
    ck_assert_msg(!try_load(json, settings, &failure), "loaded: %.500s %s", json,
                  settings ? settings : "");
    return arena_copy_text(&texts, failure.text);
}

static void add_line(void *text, const char *message) { text_printf(text, "%s\n", message); }

const char *warnings_of(const char *json) {
    Text text = {0};
    scenario_warnings(load(json), add_line, &text);
    const char *copy = arena_copy_text(&texts, text_string(&text));
    text_free(&text);
    return copy;
}

void assert_refusals(const char *frame, const Refusal *refusals, size_t count) {
    for (size_t i = 0; i < count; i++) {
        Text json = {0};
        text_printf(&json, frame, refusals[i].text);
        assert_contains(errors_of(text_string(&json)), with_quotes(refusals[i].error));
        text_free(&json);
    }
}
