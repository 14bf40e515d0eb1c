#include "base/embedded.h"
#include "base/json_writer.h"
#include "base/output.h"
#include "base/suggest.h"
#include "base/table.h"
#include "cli/commands.h"
#include "scenario/scenario.h"

#include <stdio.h>
#include <string.h>

#define FOLDER "scenarios/"
#define ENDING ".json"

static const Option options[] = {
    {"output", OPTION_OUTPUT, "FILE", "write here, not to standard output", .letter = 'o'},
};

typedef struct {
    char text[64];
} ExampleName;

static ExampleName name_of(const char *file_name) {
    ExampleName name;
    size_t length = strlen(file_name) - (has_ending(file_name, ENDING) ? strlen(ENDING) : 0);
    (void)snprintf(name.text, sizeof name.text, "%.*s", (int)length, file_name);
    return name;
}

static bool find_example(const char *wanted, Text *text, Failure *failure) {
    size_t count;
    const EmbeddedFile *files = embedded_under(FOLDER, &count);
    ExampleName word = name_of(wanted), best;
    Suggestion suggestion = {.word = word.text};
    for (size_t i = 0; i < count; i++) {
        ExampleName name = name_of(files[i].path + strlen(FOLDER));
        if (same_word(name.text, word.text)) {
            text_append(text, files[i].text, files[i].length);
            return true;
        }
        suggestion_offer(&suggestion, name.text);
        if (suggestion.best != name.text) continue;
        best = name;
        suggestion.best = best.text;
    }
    if (suggestion.best)
        return fail(failure, "there is no example \"%s\"; did you mean \"%s\"?", wanted, best.text);
    return fail(failure, "there is no example \"%s\"; `phys2dsim example` lists them", wanted);
}

static int first_sentence_length(const char *text) {
    const char *end = strstr(text, ". ");
    return (int)(end ? (size_t)(end + 1 - text) : strlen(text));
}

static bool list_examples(bool as_json, Text *text, Failure *failure) {
    size_t count;
    const EmbeddedFile *files = embedded_under(FOLDER, &count);
    Table table = {.alignment = "l"};
    JsonWriter json = {.text = text};
    if (as_json) json_begin_array(&json, NULL);
    for (size_t i = 0; i < count && failure->count == 0; i++) {
        ExampleName name = name_of(files[i].path + strlen(FOLDER));
        ScenarioDocument *document =
            scenario_document_parse(files[i].path, files[i].text, files[i].length, failure);
        const char *description = document ? scenario_document_description(document) : "";
        if (as_json) {
            json_begin_object(&json, NULL);
            json_put_string(&json, "name", name.text);
            json_put_string(&json, "description", description);
            json_end(&json);
        } else {
            table_cell(&table, STYLE_PLAIN, "%s", name.text);
            table_cell(&table, STYLE_PLAIN, "%.*s", first_sentence_length(description),
                       description);
            table_end_row(&table);
        }
        scenario_document_free(document);
    }
    if (as_json)
        json_end(&json);
    else
        table_finish(&table, text);
    return failure->count == 0;
}

static ExitCode print_example(const Arguments *arguments, Failure *failure) {
    Text text = {0};
    bool fine = arguments->operands.count > 0
                    ? find_example(arguments->operands.items[0], &text, failure)
                    : list_examples(option_given(arguments, "json"), &text, failure);
    fine = fine && output_save(option_text(arguments, "output", NULL), &text, failure);
    text_free(&text);
    return fine ? EXIT_FINE : EXIT_TROUBLE;
}

const Command example_command = {
    .name = "example",
    .operands = "[NAME]",
    .most_operands = 1,
    .summary = "list the built-in scenarios, or print one",
    .description = "With no name, lists the scenarios that are built in. With one, prints that "
                   "scenario, to run as it is or to start your own from.",
    .examples = "phys2dsim example\n"
                "phys2dsim example bounce > bounce.json\n"
                "phys2dsim example stack | phys2dsim analyze -",
    .options = options,
    .option_count = COUNT_OF(options),
    .shared = TAKES_JSON,
    .run = print_example,
};
