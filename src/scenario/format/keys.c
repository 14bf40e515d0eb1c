#include "scenario/format/keys.h"

#include "base/array.h"
#include "base/suggest.h"
#include "scenario/format/values.h"

#include <string.h>

enum { UNKNOWN_VARIANT = -1 };

const char *const remark_keys[] = {"$schema", "description", "comment", "notes", "meta", NULL};

bool is_remark(const char *name) {
    for (size_t i = 0; remark_keys[i]; i++)
        if (same_key(name, remark_keys[i])) return true;
    return name[0] == '_';
}

const Key *find_key(const ObjectFormat *format, const char *name) {
    for (size_t i = 0; i < format->key_count; i++)
        if (same_key(name, format->keys[i].name)) return &format->keys[i];
    return NULL;
}

static bool takes(const Key *key, int variant) {
    return key->only == 0 || variant == UNKNOWN_VARIANT || (key->only >> variant & 1);
}

static void list_keys(const ObjectFormat *format, int variant, Text *message) {
    const char *separator = "";
    for (size_t i = 0; i < format->key_count; i++) {
        if (!takes(&format->keys[i], variant)) continue;
        text_printf(message, "%s%s", separator, format->keys[i].name);
        separator = ", ";
    }
}

/* The key of `format` whose object has a key of that name: "material" for a body's "friction". */
static const Key *find_holder(const ObjectFormat *format, const char *name) {
    for (size_t i = 0; i < format->key_count; i++) {
        const Key *key = &format->keys[i];
        bool single = key->format && key->kind != VALUE_LIST && key->kind != VALUE_MAP;
        if (single && find_key(key->format, name)) return key;
    }
    return NULL;
}

/* This format's name for what other engines call `name`, or else `name` itself. */
static const char *usual_name(const char *name) {
    static const char *const synonyms[][2] = {{"name", "id"},
                                              {"pos", "position"},
                                              {"x", "position"},
                                              {"y", "position"},
                                              {"vel", "velocity"},
                                              {"linear_velocity", "velocity"},
                                              {"rotation", "angle"},
                                              {"omega", "angular_velocity"},
                                              {"static", "type"},
                                              {"sensor", "trigger"},
                                              {"elasticity", "restitution"},
                                              {"bounce", "restitution"},
                                              {"width", "size"},
                                              {"height", "size"},
                                              {"half_extents", "half_size"},
                                              {"points", "vertices"},
                                              {"steps", "frames"},
                                              {"timestep", "dt"},
                                              {"substeps", "iterations"},
                                              {"frequency", "hertz"},
                                              {"body_a", "a"},
                                              {"body_b", "b"},
                                              {"constraints", "joints"},
                                              {"objects", "bodies"}};
    for (size_t i = 0; i < COUNT_OF(synonyms); i++)
        if (same_word(name, synonyms[i][0])) return synonyms[i][1];
    return name;
}

void describe_unknown_key(const ObjectFormat *format, const char *name, Text *message) {
    text_printf(message, "unknown key %s; ", quoted(name).text);
    const Key *holder = find_holder(format, name);
    const Key *synonym = find_key(format, usual_name(name));
    Suggestion suggestion = {.word = name};
    for (size_t i = 0; i < format->key_count; i++)
        suggestion_offer(&suggestion, format->keys[i].name);
    if (holder) {
        text_printf(message, "it belongs inside \"%s\"", holder->name);
    } else if (synonym || suggestion.best) {
        text_printf(message, "did you mean \"%s\"?", synonym ? synonym->name : suggestion.best);
    } else {
        text_printf(message, "%s takes ", format->name);
        list_keys(format, UNKNOWN_VARIANT, message);
    }
}

static void refuse_key(Reader *reader, const cJSON *member, const ObjectFormat *format,
                       int variant) {
    Text message = {0};
    if (find_key(format, member->string)) {
        text_printf(&message, "does not apply to %s of type %s, which takes ", format->name,
                    format->keys[0].words[variant]);
        list_keys(format, variant, &message);
    } else if (!faults_overflow(reader)) {
        describe_unknown_key(format, member->string, &message);
    }
    complain(reader, member, "%s", text_string(&message));
    text_free(&message);
}

static int read_variant(Reader *reader, const cJSON *node, const ObjectFormat *format) {
    if (!format->has_variants) return 0;
    const Key *key = &format->keys[0];
    const cJSON *member = json_member(node, key->name);
    int variant = member || key->required ? UNKNOWN_VARIANT : 0;
    if (member) read_value(reader, member, key, &variant);
    return variant;
}

static uint32_t key_bit(const ObjectFormat *format, const Key *key) {
    return 1U << (key - format->keys);
}

static void refuse_missing(Reader *reader, const cJSON *node, const Key *key) {
    Text message = {0};
    text_printf(&message, "needs \"%s\"", key->name);
    if (key->rival) text_printf(&message, " or \"%s\"", key->rival);
    for (size_t i = 0; key->words && key->words[i]; i++)
        text_printf(&message, "%s%s", i == 0 ? ": " : ", ", key->words[i]);
    complain(reader, node, "%s", text_string(&message));
    text_free(&message);
}

static void check_required(Reader *reader, const cJSON *node, const ObjectFormat *format,
                           int variant, uint32_t present) {
    for (const Key *key = format->keys; key < format->keys + format->key_count; key++) {
        if (!key->required || (present & key_bit(format, key))) continue;
        bool needed = variant == UNKNOWN_VARIANT ? key->required == EVERY_VARIANT
                                                 : key->required >> variant & 1;
        if (needed && !(key->rival && json_member(node, key->rival)))
            refuse_missing(reader, node, key);
    }
}

bool read_object(Reader *reader, const cJSON *node, const ObjectFormat *format, void *target) {
    size_t faults_before = reader->fault_count;
    int variant = read_variant(reader, node, format);
    if (format->initialise) format->initialise(target, variant == UNKNOWN_VARIANT ? 0 : variant);
    if (json_type(node) != cJSON_Object)
        return complain(reader, node, "must be an object, {...}, not %s", described(node).text);

    uint32_t seen = 0, present = 0;
    bool has_stranger = false;
    for (const cJSON *member = node->child; member; member = member->next) {
        const Key *key = find_key(format, member->string);
        if (key && (seen & key_bit(format, key))) {
            complain(reader, member, "the key \"%s\" is given twice; keep one", key->name);
            continue;
        }
        if (key) seen |= key_bit(format, key);
        if (key ? json_type(member) == cJSON_NULL : is_remark(member->string)) continue;
        if (!key || !takes(key, variant)) {
            refuse_key(reader, member, format, variant);
            has_stranger = true;
            continue;
        }
        if (key->rival && (present & key_bit(format, find_key(format, key->rival))))
            complain(reader, member, "give \"%s\" or \"%s\", not both", key->rival, key->name);
        present |= key_bit(format, key);
        if (format->has_variants && key == format->keys) continue;
        if (read_value(reader, member, key, (char *)target + key->offset) && key->given)
            *((bool *)target + key->given - 1) = true;
    }
    /* A misspelt key is one mistake, not two. */
    if (!has_stranger) check_required(reader, node, format, variant, present);
    return reader->fault_count == faults_before;
}
