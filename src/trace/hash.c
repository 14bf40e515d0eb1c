#include "trace/hash.h"

#include <stdio.h>
#include <string.h>

/* Inlined, the hash of one body is specialised for its length. */
#ifndef __clang_analyzer__
#define XXH_INLINE_ALL
#endif
#include <xxhash.h>

static uint64_t little_endian(uint64_t bits) {
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    return __builtin_bswap64(bits);
#else
    return bits;
#endif
}

static uint64_t bits_of(double value) {
    value += 0.0; /* turns a negative zero positive */
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return little_endian(bits);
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

RunHash *run_hash_create(void) {
    XXH3_state_t *state = XXH3_createState();
    if (state) (void)XXH3_64bits_reset(state);
    return (RunHash *)state;
}

void run_hash_add(RunHash *hash, uint64_t hash_of_frame) {
    uint64_t word = little_endian(hash_of_frame);
    (void)XXH3_64bits_update((XXH3_state_t *)hash, &word, sizeof word);
}

uint64_t run_hash_value(const RunHash *hash) {
    return XXH3_64bits_digest((const XXH3_state_t *)hash);
}

void run_hash_free(RunHash *hash) { (void)XXH3_freeState((XXH3_state_t *)hash); }

HashText hash_text(uint64_t hash) {
    HashText digits;
    (void)snprintf(digits.text, sizeof digits.text, HASH_FORMAT, hash);
    return digits;
}
