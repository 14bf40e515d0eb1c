/* JSON and JSON Lines are one grammar here: a run of objects, each a frame or a head, where a head
 * may hold a list of frames. Keys may come in any order. */
#include "base/number.h"
#include "trace/json_tokens.h"
#include "trace/writer.h"

#include <string.h>

static bool key_is(const TraceReading *reading, const char *key) {
    const char *found = reading->json.string.data;
    return found[0] == key[0] && strcmp(found, key) == 0;
}

static bool read_id(TraceReading *reading) {
    Text *id = &reading->json.id;
    text_clear(id);
    int found = token_peek(reading);
    if (found == '"') {
        if (!token_string(reading)) return false;
        text_append(id, reading->json.string.data, reading->json.string.length);
    } else {
        double number;
        if (found == TOKEN_FAILED || !token_number(reading, COLUMN_BODY, &number)) return false;
        text_number(id, number, NUMBER_EXACT);
    }
    return !id->failed || fail_out_of_memory(reading->failure);
}

/* The first body of the file settles which fields the trace has. */
static bool check_fields(TraceReading *reading, const bool given[FIELD_COUNT]) {
    bool *has_field = reading->source.has_field;
    if (reading->json.id.length == 0) return reading_fail(reading, "a body has no \"id\"");
    for (Field field = 0; field < FIELD_COUNT; field++) {
        if (reading->names.list.count == 0) has_field[field] = given[field] || field <= FIELD_Y;
        if (has_field[field] && !given[field]) {
            return reading_fail(reading, "body \"%.100s\" has no \"%s\"", reading->json.id.data,
                                field_name(field));
        }
    }
    return true;
}

static bool read_body(TraceReading *reading) {
    double values[FIELD_COUNT] = {0};
    bool given[FIELD_COUNT] = {0};
    text_clear(&reading->json.id);
    if (!token_expect(reading, '{')) return false;
    ItemResult result;
    for (bool first = true; (result = token_next_member(reading, first)) == ITEM_FOUND;
         first = false) {
        Field field = 0;
        while (field < FIELD_COUNT && !key_is(reading, field_name(field))) field++;
        if (field == FIELD_COUNT) {
            if (!(key_is(reading, "id") ? read_id(reading) : token_skip_value(reading)))
                return false;
            continue;
        }
        if (given[field])
            return reading_fail(reading, "a body has \"%s\" twice", field_name(field));
        given[field] = true;
        if (!token_number(reading, (int)field, &values[field])) return false;
    }
    return result == ITEM_NONE_LEFT && check_fields(reading, given) &&
           reading_add_row(reading, reading->json.id.data, values);
}

static bool read_bodies(TraceReading *reading) {
    if (!token_expect(reading, '[')) return false;
    for (bool first = true;; first = false) {
        ItemResult result = token_next_element(reading, first);
        if (result != ITEM_FOUND) return result == ITEM_NONE_LEFT;
        if (!read_body(reading)) return false;
    }
}

typedef struct {
    bool has_number, has_bodies, is_head;
} Members;

static bool read_format(TraceReading *reading) {
    double format;
    if (!token_number(reading, COLUMN_COUNT, &format)) return false;
    return format <= TRACE_FORMAT_VERSION ||
           reading_fail(reading,
                        "the trace has format %g, and needs a later phys2dsim than " PHYS2D_VERSION,
                        format);
}

static bool read_member(TraceReading *reading, Members *members) {
    if (key_is(reading, "frame")) {
        if (members->has_number) return reading_fail(reading, "a frame has \"frame\" twice");
        members->has_number = true;
        double number;
        return token_number(reading, COLUMN_FRAME, &number) &&
               reading_set_frame_number(reading, number);
    }
    if (key_is(reading, "time")) return token_number(reading, COLUMN_TIME, &reading->time);
    if (key_is(reading, "bodies")) {
        members->has_bodies = true;
        return read_bodies(reading);
    }
    if (key_is(reading, "format")) {
        members->is_head = true;
        return read_format(reading);
    }
    return token_skip_value(reading);
}

typedef enum { OBJECT_FRAME, OBJECT_HEAD, OBJECT_FAILED } ObjectKind;

/* Reads to the end of an object, or to the start of a head's list of frames. */
static ObjectKind read_members(TraceReading *reading, bool first) {
    JsonReading *json = &reading->json;
    Members members = {.is_head = !first};
    ItemResult result;
    for (; (result = token_next_member(reading, first)) == ITEM_FOUND; first = false) {
        if (!json->in_list && !members.has_bodies && key_is(reading, "frames") &&
            token_peek(reading) == '[') {
            reading->input.next++;
            json->in_list = json->list_is_member = true;
            json->list_has_items = false;
            return OBJECT_HEAD;
        }
        if (!read_member(reading, &members)) return OBJECT_FAILED;
    }
    if (result == ITEM_FAILED) return OBJECT_FAILED;
    if (members.has_number && members.has_bodies) return OBJECT_FRAME;
    if (members.is_head && !members.has_number && !members.has_bodies && !json->in_list)
        return OBJECT_HEAD;
    reading_fail(reading, "a frame needs \"frame\" and \"bodies\"");
    return OBJECT_FAILED;
}

static ObjectKind read_from_list(TraceReading *reading) {
    JsonReading *json = &reading->json;
    ItemResult result = token_next_element(reading, !json->list_has_items);
    json->list_has_items = true;
    if (result == ITEM_NONE_LEFT) {
        json->in_list = false;
        return json->list_is_member ? read_members(reading, false) : OBJECT_HEAD;
    }
    return result == ITEM_FOUND && token_expect(reading, '{') ? read_members(reading, true)
                                                              : OBJECT_FAILED;
}

static ReadResult read_frame(TraceReading *reading) {
    JsonReading *json = &reading->json;
    ObjectKind kind = OBJECT_HEAD;
    while (kind == OBJECT_HEAD) {
        int found = token_peek(reading);
        if (found == TOKEN_FAILED) return READ_FAILED;
        if (json->in_list) {
            kind = read_from_list(reading);
        } else if (found == TOKEN_END) {
            return READ_END;
        } else if (found == '[') {
            reading->input.next++;
            json->in_list = true;
            json->list_has_items = json->list_is_member = false;
        } else {
            kind = token_expect(reading, '{') ? read_members(reading, true) : OBJECT_FAILED;
        }
    }
    return kind == OBJECT_FRAME ? READ_FRAME : READ_FAILED;
}

/* Only for a clearer message: a scenario has shapes, and a trace has times. */
static bool looks_like_scenario(const char *text) {
    return !strstr(text, "\"time\"") && strstr(text, "\"shape") && strstr(text, "\"bodies\"");
}

bool reading_start_json(TraceReading *reading) {
    if (looks_like_scenario(reading->input.next)) {
        return fail(reading->failure,
                    "%s is a scenario, not a trace; phys2dsim run makes a trace of it",
                    reading->input.label);
    }
    reading->read_frame = read_frame;
    reading->line = &reading->json.line;
    reading->json.line = 1;
    for (Field field = 0; field < FIELD_COUNT; field++) reading->source.has_field[field] = true;
    return true;
}
