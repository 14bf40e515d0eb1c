/* Finds the "did you mean" for a word: start from {.word = word}, offer each candidate, and read
 * `best`, which stays NULL if none is close. */
#ifndef BASE_SUGGEST_H
#define BASE_SUGGEST_H

#include <stddef.h>

typedef struct {
    const char *word, *best;
    size_t distance;
} Suggestion;

void suggestion_offer(Suggestion *suggestion, const char *candidate);

#endif
