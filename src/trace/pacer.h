/* Chooses, as a run goes, between one thread and several. Where cores are busy, or far apart as on
 * some virtual machines, sharing a step costs more than it saves, and only a clock can tell. The
 * choice changes no bit. */
#ifndef TRACE_PACER_H
#define TRACE_PACER_H

#include <stdbool.h>

/* Start from {0}, which shares. */
typedef struct {
    bool alone;
    bool on_trial; /* of the way that it has not been using */
    int frames, spells_left, patience;
    double seconds, to_beat, rival;
} Pacer;

/* Takes the time of a step, and says whether the next should be shared. */
bool pacer_should_share(Pacer *pacer, double seconds);

#endif
