#include "trace/hash.h"

#include "base/bytes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

static uint64_t bits_of(double value) {
    value += 0.0; /* turns a negative zero positive */
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return little_endian(bits);
}

bool hash_parse(const char *text, uint64_t *hash) {
    if (strspn(text, "0123456789abcdef") != HASH_DIGITS || text[HASH_DIGITS] != '\0') return false;
    *hash = strtoull(text, NULL, 16);
    return true;
}

uint64_t frame_hash(const Frame *frame) {
    uint64_t sum = 0;
    for (size_t i = 0; i < frame->count; i++) {
        const phys2d_body_state *state = &frame->states[i];
        const uint64_t words[FIELD_COUNT] = {
            bits_of(state->x),  bits_of(state->y),     bits_of(state->angle),   bits_of(state->vx),
            bits_of(state->vy), bits_of(state->omega), bits_of(state->sleeping)};
        sum += XXH3_64bits(words, sizeof words);
    }
    return sum;
}

struct RunHash {
    XXH3_state_t state;
    uint64_t word; /* on the stack, it draws false warnings from gcc about the inlined update */
};

RunHash *run_hash_create(void) {
    RunHash *hash = aligned_alloc(_Alignof(RunHash), sizeof *hash);
    if (!hash) return NULL;
    *hash = (RunHash){0};
    (void)XXH3_64bits_reset(&hash->state);
    return hash;
}

void run_hash_add(RunHash *hash, uint64_t hash_of_frame) {
    hash->word = little_endian(hash_of_frame);
    (void)XXH3_64bits_update(&hash->state, &hash->word, sizeof hash->word);
}

uint64_t run_hash_value(const RunHash *hash) { return XXH3_64bits_digest(&hash->state); }

void run_hash_free(RunHash *hash) { free(hash); }

HashText hash_text(uint64_t hash) {
    HashText digits;
    (void)snprintf(digits.text, sizeof digits.text, HASH_FORMAT, hash);
    return digits;
}
