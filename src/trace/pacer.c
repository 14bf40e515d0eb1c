#include "trace/pacer.h"

/* A spell is long enough to time. Its first frame is not counted: that one moves the caches. */
#define SPELL_SECONDS 1.5e-3
enum { SPELL_FRAMES = 2, LEAST_PATIENCE = 4, MOST_PATIENCE = 32 };

/* Each trial that loses doubles the wait for the next. */
static void end_trial(Pacer *pacer, double pace) {
    bool won = pace < pacer->to_beat;
    pacer->rival = won ? pacer->to_beat : pace;
    if (!won) pacer->alone = !pacer->alone;
    pacer->patience = won || pacer->patience == 0 ? LEAST_PATIENCE : 2 * pacer->patience;
    if (pacer->patience > MOST_PATIENCE) pacer->patience = MOST_PATIENCE;
    pacer->spells_left = pacer->patience;
    pacer->on_trial = false;
}

static void end_spell(Pacer *pacer, double pace) {
    if (pacer->on_trial) {
        end_trial(pacer, pace);
        return;
    }
    /* Having grown slower than the way that it beat is reason to look again soon. */
    if (pace > pacer->rival && pacer->spells_left > LEAST_PATIENCE)
        pacer->spells_left = LEAST_PATIENCE;
    if (pacer->spells_left-- > 0) return;
    pacer->to_beat = pace;
    pacer->on_trial = true;
    pacer->alone = !pacer->alone;
}

bool pacer_should_share(Pacer *pacer, double seconds) {
    if (pacer->frames++ > 0) pacer->seconds += seconds;
    if (pacer->frames > SPELL_FRAMES && pacer->seconds >= SPELL_SECONDS) {
        end_spell(pacer, pacer->seconds / (pacer->frames - 1));
        pacer->frames = 0;
        pacer->seconds = 0;
    }
    return !pacer->alone;
}
