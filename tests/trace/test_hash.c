#include "support/shell.h"
#include "trace/hash.h"
#include "trace/reader.h"

#include <math.h>
#include <xxhash.h>

static void put_little_endian(unsigned char *bytes, uint64_t word) {
    for (int i = 0; i < 8; i++) bytes[i] = (unsigned char)(word >> (8 * i));
}

/* The documented definition, spelt out a byte at a time. */
static uint64_t hash_by_definition(const Frame *frame) {
    uint64_t sum = 0;
    for (size_t row = 0; row < frame->count; row++) {
        unsigned char bytes[8 * FIELD_COUNT];
        for (Field field = 0; field < FIELD_COUNT; field++) {
            double value = field_value(&frame->states[row], field);
            uint64_t word = 0;
            if (value != 0) memcpy(&word, &value, sizeof word);
            put_little_endian(bytes + 8 * field, word);
        }
        sum += XXH3_64bits(bytes, sizeof bytes);
    }
    return sum;
}

START_TEST(a_frame_hash_sees_every_bit_but_no_order) {
    phys2d_body_state states[] = {
        {1, 2, 3, 4, 5, 6, true, true}, {-0.0, 0.1}, {1, 2, 3, 4, 5, 6, true, true}};
    Frame frame = {.count = 2, .states = states}, swapped = {.count = 2, .states = states + 1};
    uint64_t hash = frame_hash(&frame);
    ck_assert_uint_eq(hash, hash_by_definition(&frame));
    ck_assert_uint_eq(hash, frame_hash(&swapped));
    states[1].y = nextafter(0.1, 1);
    ck_assert_uint_ne(hash, frame_hash(&frame));
}
END_TEST

START_TEST(the_hash_command_matches_the_exact_trace) {
    enum { FRAMES = 41 };
    scratch_write_json(
        "s.json", "{'frames':40,'output':{'every':7},'bodies':["
                  "{'velocity':[1,2],'angular_velocity':3,'shape':{'type':'circle','radius':1}},"
                  "{'position':[9,0],'spawn':5,'shape':{'type':'circle','radius':1}}]}");
    shell_ok("phys2dsim run s.json --precision exact --every 1 -o t.csv");
    Failure failure = {0};
    FrameSource *source = trace_open(scratch_path("t.csv"), &failure);
    unsigned char bytes[8 * FRAMES];
    Text lines = {0};
    for (int number = 0; number < FRAMES; number++) {
        Frame frame;
        ck_assert_int_eq(source->next(source, &frame, &failure), READ_FRAME);
        put_little_endian(bytes + 8 * number, hash_by_definition(&frame));
        text_printf(&lines, "%d %016" PRIx64 "\n", number, hash_by_definition(&frame));
    }
    source->close(source);
    ck_assert_str_eq(shell_ok("phys2dsim hash s.json --per-frame"), lines.data);
    HashText expected = hash_text(XXH3_64bits(bytes, sizeof bytes));
    ck_assert_str_eq(shell_ok("printf %%s $(phys2dsim hash s.json)"), expected.text);
    assert_contains(shell_ok("phys2dsim hash s.json --json --per-frame"), expected.text);
    assert_contains(shell_ok("phys2dsim bench s.json --runs 1"), expected.text);
    text_free(&lines);
}
END_TEST

SUITE(hash, a_frame_hash_sees_every_bit_but_no_order, the_hash_command_matches_the_exact_trace)
