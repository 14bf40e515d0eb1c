/* All that a page or a picture is made from, gathered in one pass over one or two runs. */
#ifndef VIEW_FOOTAGE_H
#define VIEW_FOOTAGE_H

#include "analysis/measures.h"
#include "base/names.h"
#include "view/event_log.h"
#include "view/recording.h"
#include "view/view.h"

typedef struct {
    size_t most_rows; /* bodies times samples, over both runs */
    bool details;     /* contacts, events and measures */
} FootageLimits;

typedef struct {
    const ViewRequest *request;
    const Scenario *scenario;
    Cast cast;
    Recording runs[2]; /* the second is the ghost; each has at least one sample */
    size_t run_count;
    Diff diff;
    ARRAY(int32_t) joint_ends; /* the first frame without each joint, or INT32_MAX */
    EventLog events;
    bool measured;
    Measures measures;
    NameTable notes;
    bool lost_note; /* for want of memory */
    Failure stop;   /* why a live run ended before its last frame, if it did */
} Footage;

/* Free `footage` whether or not this succeeds. It must not move meanwhile. */
bool footage_shoot(Footage *footage, const ViewRequest *request, FootageLimits limits,
                   Failure *failure);
/* False if the run stopped early. Ask once what there is of it has been written. */
bool footage_is_whole(const Footage *footage, Failure *failure);
void footage_free(Footage *footage);

/* Says that something was sampled or left out: on the page, and through request->note. */
void footage_note(Footage *footage, const char *format, ...) __attribute__((format(printf, 2, 3)));
void footage_note_sampling(Footage *footage); /* if there was any */

#endif
