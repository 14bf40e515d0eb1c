/* Eight bytes of text at a time, in one word. */
#ifndef BASE_BYTES_H
#define BASE_BYTES_H

#include <stdint.h>
#include <string.h>

static inline uint64_t little_endian(uint64_t word) {
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    return __builtin_bswap64(word);
#else
    return word;
#endif
}

/* The first byte is the lowest. */
static inline uint64_t eight_bytes(const char *text) {
    uint64_t word;
    memcpy(&word, text, sizeof word);
    return little_endian(word);
}

static inline uint64_t in_every_byte(unsigned char byte) { return 0x0101010101010101U * byte; }

/* The top bit of each byte that is below `limit`, which is at most 128. */
static inline uint64_t bytes_below(uint64_t word, unsigned char limit) {
    uint64_t tops = in_every_byte(0x80);
    return ~(((word | tops) - in_every_byte(limit)) | word) & tops;
}

static inline uint64_t bytes_equal(uint64_t word, char byte) {
    return bytes_below(word ^ in_every_byte((unsigned char)byte), 1);
}

#endif
