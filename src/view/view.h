/* Pictures of a run: a self-contained HTML player, and SVG stills and animations. */
#ifndef VIEW_VIEW_H
#define VIEW_VIEW_H

#include "scenario/scenario.h"

enum { VIEW_NO_FRAME = -1 };

/* What to show. Start from view_request. On the command line, the scenario as it runs now against
 * its golden is: view SCENARIO --ghost GOLDEN --frame N -o FILE.html */
typedef struct {
    const Scenario *scenario;
    const char *trace;      /* the path of the run to draw, or NULL to step the scenario */
    const char *ghost;      /* the path of a second run to draw as a ghost, or NULL */
    phys2d_options options; /* for stepping the scenario */
    int32_t frame;          /* the frame to open at, or VIEW_NO_FRAME */
    /* Where the runs part, if the caller knows better than the ghost's rows can tell (from hashes,
     * or under a tolerance). With VIEW_NO_FRAME it is the first row that differs. */
    int32_t parting_frame;
} ViewRequest;

ViewRequest view_request(const Scenario *scenario);

/* Replaces `path` atomically with the player. Several threads may call it at once. */
bool view_write_page(const ViewRequest *request, const char *path, Failure *failure);

#endif
