/* Hashes of states. They depend on no name and no order of bodies. */
#ifndef TRACE_HASH_H
#define TRACE_HASH_H

#include "trace/frame.h"

#include <inttypes.h>

#define HASH_FORMAT "%016" PRIx64

enum { HASH_DIGITS = 16 };

typedef struct {
    char text[HASH_DIGITS + 1];
} HashText;
HashText hash_text(uint64_t hash);
bool hash_parse(const char *text, uint64_t *hash); /* exactly what hash_text writes */

uint64_t frame_hash(const Frame *frame);

/* A run's hash is that of its frames' hashes, 0 to N. */
typedef struct RunHash RunHash;

RunHash *run_hash_create(void); /* NULL when memory runs out */
void run_hash_add(RunHash *hash, uint64_t hash_of_frame);
uint64_t run_hash_value(const RunHash *hash);
void run_hash_free(RunHash *hash);

#endif
