#include "scenario/overrides.h"

#include "base/number.h"
#include "base/suggest.h"
#include "engine/vector.h"
#include "scenario/format/format.h"
#include "scenario/format/values.h"
#include "scenario/scenario.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* The node's children are this tree's own, not the document's, and may be changed. */
enum { NODE_OWNS_CHILDREN = 1 << 13 };
enum { LONGEST_STEP = 1024, MOST_CANDIDATES = 20000 };

typedef struct {
    Reader *reader;
    int index;            /* of the override */
    const cJSON *setting; /* in its place, a member of "set" */
} Edit;

static bool descend(Edit *edit, cJSON *node, const Key *key, const char *path);

__attribute__((format(printf, 2, 3))) static bool refuse(Edit *edit, const char *format, ...) {
    Text cause = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&cause, format, arguments);
    va_end(arguments);
    if (edit->setting) {
        complain(edit->reader, edit->setting, "%s", text_string(&cause));
    } else {
        Override override = edit->reader->overrides[edit->index];
        complain(edit->reader, NULL, "override %.100s=%.60s: %s", override.path, override.value,
                 text_string(&cause));
    }
    text_free(&cause);
    return false;
}

/* ---- Changing the tree ---- */

static cJSON *allocate_nodes(Edit *edit, size_t count) {
    return reader_allocate(edit->reader, &edit->reader->scratch, count, sizeof(cJSON));
}

static void mark(const Edit *edit, cJSON *node) {
    node->type &= (1 << LAYER_SHIFT) - 1;
    node->type |= edit->setting ? layer_of(edit->setting) << LAYER_SHIFT : NODE_FROM_OVERRIDE;
    node->valueint = edit->setting ? edit->setting->valueint : edit->index;
}

static void mark_tree(const Edit *edit, cJSON *node) {
    mark(edit, node);
    for (cJSON *child = node->child; child; child = child->next) mark_tree(edit, child);
}

/* Gives the node another value, in its old place. */
static void replace(cJSON *node, cJSON value) {
    value.string = node->string;
    value.next = node->next;
    *node = value;
}

static void reset(const Edit *edit, cJSON *node, int type) {
    replace(node, (cJSON){.type = type});
    mark(edit, node);
}

static bool own_children(Edit *edit, cJSON *node) {
    if (node->type & NODE_OWNS_CHILDREN) return true;
    cJSON *copy = allocate_nodes(edit, json_count(node));
    if (!copy) return false;
    for (cJSON **link = &node->child; *link; link = &(*link)->next, copy++) {
        *copy = **link;
        copy->type &= ~NODE_OWNS_CHILDREN;
        *link = copy;
    }
    node->type |= NODE_OWNS_CHILDREN;
    return true;
}

/* Finds a member, adding it as null if it is absent. With no name, adds an item to a list. */
static cJSON *open_member(Edit *edit, cJSON *container, const char *name, bool any_case) {
    if (!own_children(edit, container)) return NULL;
    cJSON **link = &container->child;
    for (; *link; link = &(*link)->next)
        if (name && (any_case ? same_key((*link)->string, name) : !strcmp((*link)->string, name)))
            return *link;
    cJSON *member = *link = allocate_nodes(edit, 1);
    if (!member) return NULL;
    *member = (cJSON){.type = cJSON_NULL};
    if (name) member->string = (char *)reader_copy_text(edit->reader, &edit->reader->scratch, name);
    mark(edit, member);
    return member;
}

static bool has_ends(ValueKind kind) {
    return kind == VALUE_RANGE || kind == VALUE_WINDOW || kind == VALUE_FRAMES;
}

/* A value that looks like JSON is JSON, and "1,2" is a list where a pair is wanted. Anything else
 * is text, which the readers of numbers and flags accept too. */
static bool set_value(Edit *edit, cJSON *node, ValueKind kind) {
    Reader *reader = edit->reader;
    if (edit->setting && !cJSON_IsString(edit->setting)) {
        replace(node, *edit->setting);
        return true;
    }
    const char *value =
        edit->setting ? edit->setting->valuestring : reader->overrides[edit->index].value;
    bool json = value[0] == '[' || value[0] == '{' || value[0] == '"' || same_word(value, "null");
    bool pair = kind == VALUE_VECTOR || kind == VALUE_EXTENT || has_ends(kind);
    if (!json && !(pair && strchr(value, ','))) {
        reset(edit, node, cJSON_String);
        node->valuestring = (char *)value;
        return true;
    }
    Text text = {0};
    text_printf(&text, json ? "%s" : "[%s]", value);
    Source source = {.path = "", .text = text.data, .length = text.length};
    Failure ignored = {0};
    size_t stop;
    bool clean = !text.failed && source_clean(&source, &ignored);
    cJSON *tree = clean ? json_parse(source.text, source.length, &reader->scratch, &stop) : NULL;
    text.data = source.text;
    text_free(&text);
    if (!tree) return refuse(edit, "the value is not valid JSON");
    mark_tree(edit, tree);
    replace(node, *tree);
    return true;
}

/* ---- Following a path ---- */

/* Copies the first step of "a.b", "a[0].b" or "[0].b", and returns the rest of the path. */
static const char *take_step(const char *path, char step[LONGEST_STEP]) {
    bool bracket = *path == '[';
    path += bracket;
    size_t length = strcspn(path, bracket ? "]" : ".[");
    (void)snprintf(step, LONGEST_STEP, "%.*s", (int)length, path);
    path += length + (bracket && path[length] == ']');
    return path + (*path == '.');
}

/* What follows `name` if the path starts with it, or NULL. A name may itself hold dots. */
static const char *after_name(const char *path, const char *name) {
    size_t length = strlen(name);
    bool bracket = *path == '[';
    if (strncmp(path + bracket, name, length) != 0) return NULL;
    path += bracket + length;
    if (bracket && *path++ != ']') return NULL;
    return *path == '.' ? path + 1 : *path == '\0' || *path == '[' ? path : NULL;
}

static bool make_container(Edit *edit, cJSON *node, int type) {
    if (json_type(node) == cJSON_NULL) reset(edit, node, type);
    if (json_type(node) == type) return own_children(edit, node);
    return refuse(edit, "the file has %s where %s should be", described(node).text,
                  type == cJSON_Object ? "an object" : "a list");
}

/* One body may differ from the named material that it uses, so it gets a copy. */
static bool inline_material(Edit *edit, cJSON *node) {
    const cJSON *materials = json_member(edit->reader->root, "materials");
    const cJSON *named = cJSON_GetObjectItemCaseSensitive(materials, node->valuestring);
    if (!cJSON_IsObject(named))
        return refuse(edit, "there is no material called %s", described(node).text);
    reset(edit, node, cJSON_Object);
    node->child = named->child;
    if (!own_children(edit, node)) return false;
    for (cJSON *value = node->child; value; value = value->next) {
        value->child = NULL;
        mark(edit, value);
    }
    return true;
}

static bool descend_object(Edit *edit, cJSON *node, const ObjectFormat *format, const char *path) {
    char step[LONGEST_STEP];
    const char *rest = take_step(path, step);
    const Key *key = find_key(format, step);
    if (!key) {
        Text message = {0};
        describe_unknown_key(format, step, &message);
        refuse(edit, "%s", text_string(&message));
        text_free(&message);
        return false;
    }
    if (format == &root_format && (same_key(step, "extends") || same_key(step, "set")))
        return refuse(edit, "\"%s\" has been applied by now; override what it changes", key->name);
    if (!make_container(edit, node, cJSON_Object)) return false;
    if (key->rival && json_member(node, key->rival)) {
        if (*rest) return refuse(edit, "the file has \"%s\" here; set that instead", key->rival);
        reset(edit, open_member(edit, node, key->rival, true), cJSON_NULL);
    }
    cJSON *member = open_member(edit, node, key->name, true);
    return member && descend(edit, member, key, rest);
}

static bool put_number(Edit *edit, cJSON *object, const char *name, double number) {
    cJSON *member = open_member(edit, object, name, true);
    if (!member) return false;
    reset(edit, member, cJSON_Number);
    member->valuedouble = number;
    return true;
}

/* The file's vector as x and y; zero if it has none. */
static bool read_quietly(Edit *edit, const cJSON *node, Vec *vector) {
    Reader quiet = {.fault_count = MAX_LISTED_FAULTS};
    *vector = (Vec){0, 0};
    return json_type(node) == cJSON_NULL || read_vector(&quiet, node, &any_bounds, vector) ||
           refuse(edit, "the file has no whole vector here");
}

static bool set_parts(Edit *edit, cJSON *node, Vec vector) {
    reset(edit, node, cJSON_Object);
    return put_number(edit, node, "x", vector.x) && put_number(edit, node, "y", vector.y);
}

/* A new angle keeps the length, and a new length the direction. No arctangent is taken, since
 * libm's differs between machines. */
static bool set_polar_part(Edit *edit, cJSON *node, const char *part) {
    Vec old;
    if (!is_polar(node)) {
        if (!read_quietly(edit, node, &old)) return false;
        double length = vec_length(old), wanted;
        cJSON value = {0};
        if (length > 0 && same_word(part, "length"))
            return set_value(edit, &value, VALUE_NUMBER) &&
                   (read_number(&(Reader){.fault_count = MAX_LISTED_FAULTS}, &value, &any_bounds,
                                &wanted)
                        ? set_parts(edit, node, vec_scale(vec_unit(old), wanted))
                        : refuse(edit, "the length must be a number"));
        reset(edit, node, cJSON_Object);
        if (length > 0 && !put_number(edit, node, "length", length)) return false;
    }
    cJSON *member = open_member(edit, node, part, true);
    return member && set_value(edit, member, VALUE_NUMBER);
}

/* A part that is not set stays null, and so keeps its default. */
static bool descend_pair(Edit *edit, cJSON *node, const Key *key, const char *path) {
    bool ends = has_ends(key->kind);
    const char *const names[] = {ends ? "low" : "x", ends ? "high" : "y"};
    char step[LONGEST_STEP];
    const char *rest = take_step(path, step);
    bool second = same_word(step, names[1]) || same_word(step, "1");
    if (!*rest && !ends && (same_word(step, "length") || same_word(step, "angle")))
        return set_polar_part(edit, node, step);
    if (*rest || !(second || same_word(step, names[0]) || same_word(step, "0")))
        return refuse(edit, "\"%s\" has only the parts %s and %s%s", key->name, names[0], names[1],
                      ends ? "" : ", or length and angle");
    Vec vector;
    if (is_polar(node) && !(read_quietly(edit, node, &vector) && set_parts(edit, node, vector)))
        return false;
    if (json_type(node) == cJSON_Object) {
        cJSON *member = open_member(edit, node, names[second], true);
        return member && set_value(edit, member, VALUE_NUMBER);
    }
    if (json_type(node) != cJSON_Array) {
        cJSON both = key->kind == VALUE_WINDOW ? (cJSON){.type = cJSON_NULL} : *node;
        reset(edit, node, cJSON_Array);
        for (int i = 0; i < 2; i++) {
            cJSON *part = open_member(edit, node, NULL, false);
            if (!part) return false;
            replace(part, both);
            mark(edit, part);
        }
    }
    if (json_count(node) != 2) return refuse(edit, "\"%s\" is not a pair in the file", key->name);
    return own_children(edit, node) &&
           set_value(edit, second ? node->child->next : node->child, VALUE_NUMBER);
}

/* An object among the materials may be one, whatever its name. */
static bool is_only_remark(const cJSON *item) {
    return item->string && is_remark(item->string) && json_type(item) != cJSON_Object;
}

/* An item's name, which may be written in `buffer`; NULL if it has none. */
static const char *item_name(const cJSON *item, const Key *key, size_t index, Quoted *buffer) {
    if (key->kind == VALUE_MAP) return is_only_remark(item) ? NULL : item->string;
    const cJSON *id = json_member(item, "id");
    if (cJSON_IsString(id)) return id->valuestring;
    if (id)
        *buffer = described(id);
    else if (key->format == &body_format || key->format == &joint_format)
        (void)snprintf(buffer->text, sizeof buffer->text, "%s%zu",
                       key->format == &body_format ? "body" : "joint", index);
    else
        return NULL;
    return buffer->text;
}

static bool refuse_item(Edit *edit, const cJSON *list, const Key *key, const char *step) {
    Suggestion suggestion = {.word = step};
    size_t index = 0;
    for (const cJSON *item = list->child; item && index < MOST_CANDIDATES; item = item->next) {
        Quoted buffer;
        const char *name = item_name(item, key, index++, &buffer);
        if (!name) continue;
        size_t length = strlen(name);
        if (json_member(item, "repeat") && strncmp(step, name, length) == 0 && step[length] == '_')
            return refuse(edit, "one copy cannot be changed; name %s for all", quoted(name).text);
        if (name != buffer.text) suggestion_offer(&suggestion, name);
    }
    if (!suggestion.best)
        return refuse(edit, "\"%s\" holds nothing called %s", key->name, quoted(step).text);
    return refuse(edit, "\"%s\" holds nothing called %s; did you mean %s?", key->name,
                  quoted(step).text, quoted(suggestion.best).text);
}

/* The item with the longest name that the path starts with, or else the one at that index. */
static cJSON *find_item(cJSON *list, const Key *key, const char *path, const char **rest) {
    cJSON *found = NULL;
    size_t index = 0;
    for (cJSON *item = list->child; item; item = item->next) {
        Quoted buffer;
        const char *name = item_name(item, key, index++, &buffer);
        const char *after = name ? after_name(path, name) : NULL;
        if (!after || (found && after <= *rest)) continue;
        found = item;
        *rest = after;
    }
    if (found) return found;
    char step[LONGEST_STEP];
    int64_t wanted;
    *rest = take_step(path, step);
    if (key->kind == VALUE_MAP || !number_parse_integer(step, &wanted)) return NULL;
    return wanted >= 0 && wanted < (int64_t)index ? cJSON_GetArrayItem(list, (int)wanted) : NULL;
}

static bool descend_list(Edit *edit, cJSON *list, const Key *key, const char *path) {
    if (!make_container(edit, list, key->kind == VALUE_MAP ? cJSON_Object : cJSON_Array))
        return false;
    Key item_key = {key->name, key->format ? VALUE_ITEM : VALUE_VECTOR, .format = key->format};
    const char *rest = path;
    cJSON *item = find_item(list, key, path, &rest);
    if (item) return descend(edit, item, &item_key, rest);

    char step[LONGEST_STEP];
    take_step(path, step);
    if (strcmp(step, "*") == 0 && list->child) {
        for (item = list->child; item; item = item->next)
            if (!is_only_remark(item) && !descend(edit, item, &item_key, rest)) return false;
        return true;
    }
    /* Only a whole material may be new: a misspelt name must not pass as a setting with no effect.
     */
    if (key->kind != VALUE_MAP || *rest) return refuse_item(edit, list, key, step);
    item = open_member(edit, list, step, false);
    return item && descend(edit, item, &item_key, rest);
}

/* The name is a quantity, with dots of its own: all of the path but a last step to one end. */
static bool descend_ranges(Edit *edit, cJSON *map, const char *path) {
    char *name = (char *)reader_copy_text(edit->reader, &edit->reader->scratch, path);
    char *dot = strrchr(name, '.');
    bool end = dot && (same_word(dot, ".low") || same_word(dot, ".high"));
    if (end) *dot = '\0';
    if (!make_container(edit, map, cJSON_Object)) return false;
    cJSON *range = open_member(edit, map, name, false);
    return range && descend(edit, range, &(Key){name, .kind = VALUE_RANGE}, end ? dot + 1 : "");
}

/* Sets what `path` names inside `node`, whose value is as `key` describes. */
static bool descend(Edit *edit, cJSON *node, const Key *key, const char *path) {
    if (*path == '\0') return set_value(edit, node, key->kind);
    if (key->kind == VALUE_NAMEABLE && cJSON_IsString(node) && !inline_material(edit, node))
        return false;
    switch (key->kind) {
    case VALUE_OBJECT:
    case VALUE_ITEM:
    case VALUE_NAMEABLE: return descend_object(edit, node, key->format, path);
    case VALUE_LIST:
    case VALUE_MAP:
    case VALUE_POINTS: return descend_list(edit, node, key, path);
    case VALUE_VECTOR:
    case VALUE_EXTENT:
    case VALUE_RANGE:
    case VALUE_FRAMES:
    case VALUE_WINDOW: return descend_pair(edit, node, key, path);
    case VALUE_RANGES: return descend_ranges(edit, node, path);
    default: return refuse(edit, "\"%s\" is a single value, with no parts", key->name);
    }
}

static cJSON *copy_root(Edit *edit) {
    cJSON *root = allocate_nodes(edit, 1);
    if (!root) return NULL;
    *root = *edit->reader->root;
    root->type &= ~NODE_OWNS_CHILDREN;
    edit->reader->root = root;
    return root;
}

void apply_overrides(Reader *reader, size_t count) {
    Edit edit = {.reader = reader};
    cJSON *root = count > 0 ? copy_root(&edit) : NULL;
    for (; root && (size_t)edit.index < count; edit.index++)
        descend_object(&edit, root, &root_format, reader->overrides[edit.index].path);
}

void apply_settings(Reader *reader, const cJSON *settings) {
    Edit edit = {.reader = reader, .setting = settings->child};
    for (cJSON *root = copy_root(&edit); root && edit.setting; edit.setting = edit.setting->next)
        if (!is_remark(edit.setting->string))
            descend_object(&edit, root, &root_format, edit.setting->string);
}

double time_scale_between(const cJSON *before, const cJSON *after) {
    const cJSON *nodes[] = {json_member(before, "dt"), json_member(after, "dt")};
    double dt[] = {phys2d_default_scene().dt, phys2d_default_scene().dt};
    /* A bad dt is reported when the top level is read. */
    Reader quiet = {.fault_count = MAX_LISTED_FAULTS};
    for (int i = 0; i < 2; i++)
        if (nodes[i]) read_number(&quiet, nodes[i], &dt_bounds, &dt[i]);
    return dt[0] / dt[1];
}

bool override_parse(const char *setting, const char *taker, Arena *arena, Override *override,
                    Failure *failure) {
    size_t equals = strcspn(setting, "=");
    if (equals == 0 || setting[equals] != '=')
        return fail(failure, "%s takes PATH=VALUE, such as solver.kind=impulse, not \"%s\"", taker,
                    setting);
    char *copy = arena_copy_text(arena, setting);
    if (!copy) return fail_out_of_memory(failure);
    copy[equals] = '\0';
    *override = (Override){copy, copy + equals + 1};
    return true;
}
