/* A file as people really save it means what the clean file does. */
#include "base/array.h"
#include "scenario/loading.h"

#include <uchar.h>

#define CLEAN                                                                                      \
    "{'solver': {'sleep': true}, 'bodies': [{'id': 'шар//球🎱', 'position': [1, -2], " CIRCLE "}]}"

START_TEST(untidy_text_means_the_same) {
    static const char *const forms[] = {
        "\xEF\xBB\xBF" CLEAN,
        "// one\r\n# two\r/* 'three' */" CLEAN "\xC2\xA0// end",
        "{'solver': {'sleep': true,}, 'bodies': [{'id': 'шар//球🎱', 'position': [1, -2, "
        "/**/], " CIRCLE ",},],}",
        "{'SOLVER': {'Sleep': True}, 'Bodies': [{'ID': 'шар//球🎱', 'Type': 'Dynamic', 'Position':"
        "{'X': 1E0, 'Y': -2}, 'Shape': {'Radius': 0.5, 'TYPE': 'CIRCLE'}}]}",
        "{'frames': '600', 'solver': {'sleep': 'true'}, 'bodies': [{'id': 'шар//球\\ud83c\\udfb1',"
        "'position': ['1', '-2.0'], 'shape': {'type': 'circle', 'radius': '1/2'}}]}",
        "{'dt': null, 'joints': null, 'solver': {'sleep': 1, 'kind': NULL}, 'bodies': [{'shapes': "
        "null,"
        "'id': 'шар//球🎱', 'position': [1, -2], 'mass': null, 'material': null, " CIRCLE "}]}",
        "{'$schema': 's', 'notes': [1], 'materials': {'_m': 1}, 'solver': {'sleep': true, 'meta': "
        "{}},"
        "'bodies': [{'comment': 1, 'comment': 2, 'id': 'шар//球🎱', 'position': {'x': 1, 'y': -2, "
        "'_': 0}, " CIRCLE "}]}",
    };
    uint64_t clean = scenario_fingerprint(load(CLEAN));
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        ck_assert_msg(scenario_fingerprint(load(forms[i])) == clean, "form %zu", i);
}
END_TEST

START_TEST(utf16_means_the_same) {
    static const char16_t units[] = u"\uFEFF" CLEAN "\r\n";
    for (int form = 0; form < 4; form++) {
        int big_endian = form & 1;
        char bytes[sizeof units];
        size_t length = 0;
        for (const char16_t *unit = units + form / 2; *unit; unit++, length += 2) {
            unsigned value = *unit == '\'' ? '"' : *unit;
            bytes[length + big_endian] = (char)(value & 0xFF);
            bytes[length + !big_endian] = (char)(value >> 8);
        }
        Failure failure = {0};
        ScenarioDocument *document = scenario_document_parse("wide", bytes, length, &failure);
        Scenario *scenario = document ? scenario_build(document, NULL, 0, &failure) : NULL;
        ck_assert_msg(scenario, "%.500s", failure.text);
        ck_assert(scenario_fingerprint(scenario) == scenario_fingerprint(load(CLEAN)));
        scenario_free(scenario);
        scenario_document_free(document);
        ck_assert_ptr_null(scenario_document_parse("cut", bytes, length - 1, &failure));
    }
}
END_TEST

START_TEST(a_number_may_be_an_id) {
    const Scenario *scenario =
        load("{'bodies': [{}, {'id': 70}], 'joints': [{'type': 'weld', 'b': 70}]}");
    ck_assert_int_eq(scenario_find_body(scenario, "70"), 1);
    ck_assert_int_eq(scenario->scene.joints[0].b, 1);
    ck_assert_int_eq(scenario_find_body(scenario, "7"), PHYS2D_NONE);
}
END_TEST

SUITE(scenario_tolerance, untidy_text_means_the_same, utf16_means_the_same, a_number_may_be_an_id)
