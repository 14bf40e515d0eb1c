/* Names of bodies, joints and materials: claiming them, and looking them up. */
#include "base/suggest.h"
#include "scenario/builder.h"

#include <stdio.h>

/* Advice is not worth more than a moment's search. */
enum { MOST_CANDIDATES = 20000 };

bool claim_name(Builder *builder, NameTable *names, const char *noun, const char *name,
                const cJSON *place) {
    size_t count = names->list.count;
    int32_t index = names_add(names, name);
    if (index == NAME_NONE) builder->reader.out_of_memory = true;
    if (index == NAME_NONE || names->list.count > count) return index != NAME_NONE;
    return complain(&builder->reader, place, "duplicate name: an earlier %s is also called %s",
                    noun, quoted(name).text);
}

int32_t resolve_name(Builder *builder, const NameTable *names, const char *noun, const char *name,
                     const cJSON *place) {
    int32_t index = name ? names_find(names, name) : NAME_NONE;
    if (index != NAME_NONE || !name) return index;
    Suggestion suggestion = {.word = name};
    size_t candidates = faults_overflow(&builder->reader) ? 0 : names->list.count;
    for (size_t i = 0; i < candidates && i < MOST_CANDIDATES; i++)
        suggestion_offer(&suggestion, names->list.items[i]);
    if (suggestion.best)
        complain(&builder->reader, place, "there is no %s called %s; did you mean %s?", noun,
                 quoted(name).text, quoted(suggestion.best).text);
    else
        complain(&builder->reader, place, "there is no %s called %s", noun, quoted(name).text);
    return NAME_NONE;
}

int32_t resolve_body(Builder *builder, const char *id, const cJSON *place) {
    const NameTable *ids = &builder->storage->body_ids;
    if (!id) return PHYS2D_NONE;
    int32_t body = names_find(ids, id);
    if (body != NAME_NONE || builder->lacks_bodies) return body;

    char first_copy[QUOTED_CAPACITY];
    (void)snprintf(first_copy, sizeof first_copy, "%s_0", id);
    if (names_find(ids, first_copy) != NAME_NONE)
        complain(&builder->reader, place, "%s is repeated; name one copy, such as %s",
                 quoted(id).text, quoted(first_copy).text);
    else if (same_word(id, "world"))
        complain(&builder->reader, place,
                 "there is no body called %s; a joint with no \"a\" is fixed to the world",
                 quoted(id).text);
    else
        resolve_name(builder, ids, "body", id, place);
    return PHYS2D_NONE;
}
