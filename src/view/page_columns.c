/* A column is its order (1 or 2), its decimals, and then that order's differences of its rounded
 * numbers, all as zigzag varints. A body in free flight or at rest leaves almost only zeros. */
#include "view/page.h"

/* As in player/run.js. */
enum { ABSENT, AWAKE, ASLEEP, NOT_FINITE };

/* A second difference of such numbers, doubled for its sign, is still exact in JavaScript. */
static const double LARGEST_ROUNDED = 1e15;

typedef ARRAY(double) Column;

static void add_integer(Text *bytes, int64_t value) {
    uint64_t zigzag = value < 0 ? 2 * (uint64_t)-value - 1 : 2 * (uint64_t)value;
    for (; zigzag >= 128; zigzag >>= 7) text_char(bytes, (char)(zigzag | 128));
    text_char(bytes, (char)zigzag);
}

static void add_column(Text *bytes, const Column *column, int order, int most_decimals) {
    double largest = 0;
    for (size_t i = 0; i < column->count; i++) largest = greater(largest, fabs(column->items[i]));
    int decimals = 0;
    double scale = 1;
    for (; decimals < most_decimals && largest * scale * 10 < LARGEST_ROUNDED; decimals++)
        scale *= 10;
    add_integer(bytes, order);
    add_integer(bytes, decimals);
    int64_t value = 0;
    int64_t change = 0;
    for (size_t i = 0; i < column->count; i++) {
        int64_t next = llrint(clamp(column->items[i] * scale, -LARGEST_ROUNDED, LARGEST_ROUNDED));
        add_integer(bytes, next - value - (order == 2 ? change : 0));
        change = next - value;
        value = next;
    }
}

static double status_of(const phys2d_body_state *state) {
    if (!state->alive) return ABSENT;
    if (!state_drawable(state)) return NOT_FINITE;
    return state->sleeping ? ASLEEP : AWAKE;
}

static void add_field(Text *bytes, const Recording *run, Field field, int decimals,
                      Column *column) {
    if (!array_resize(column, run->samples.count)) {
        bytes->failed = true;
        return;
    }
    for (size_t track = 0; track < run->cast->body_of.count; track++) {
        double value = 0;
        for (size_t i = 0; i < run->samples.count; i++) {
            const phys2d_body_state *state = &run->samples.items[i].states.items[track];
            if (field == FIELD_SLEEPING)
                value = status_of(state);
            else if (state_drawable(state))
                value = field_value(state, field);
            column->items[i] = value;
        }
        add_column(bytes, column, field <= FIELD_ANGLE ? 2 : 1,
                   field == FIELD_SLEEPING ? 0 : decimals);
    }
}

static void add_contacts(Text *bytes, const Recording *run, int decimals, Column *column) {
    if (!array_resize(column, run->contact_count)) {
        bytes->failed = true;
        return;
    }
    for (ContactColumn kind = 0; kind < CONTACT_COLUMN_COUNT; kind++) {
        size_t row = 0;
        for (size_t i = 0; i < run->samples.count; i++) {
            const Sample *sample = &run->samples.items[i];
            for (size_t k = 0; k < sample->contacts.count; k++)
                column->items[row++] = sample->contacts.items[k].values[kind];
        }
        bool whole = kind == CONTACT_A || kind == CONTACT_B;
        bool direction = kind == CONTACT_NX || kind == CONTACT_NY;
        add_column(bytes, column, 1, whole ? 0 : direction ? 2 : decimals);
    }
}

void page_columns(const Footage *footage, int decimals, Text *bytes) {
    Column column = {0};
    for (size_t i = 0; i < footage->run_count; i++) {
        const Recording *run = &footage->runs[i];
        for (Field field = 0; field < FIELD_COUNT; field++)
            add_field(bytes, run, field, decimals, &column);
        if (run->has_contacts) add_contacts(bytes, run, decimals, &column);
    }
    array_free(&column);
}
