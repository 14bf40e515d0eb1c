/* A scenario being stepped, as a source of frames 0 to N. */
#ifndef TRACE_LIVE_H
#define TRACE_LIVE_H

#include "scenario/scenario.h"
#include "trace/frame.h"

/* Every frame, with each living non-static body in file order. `options` may be NULL. */
FrameSource *live_open(const Scenario *scenario, const phys2d_options *options, Failure *failure);
/* The world behind a source from live_open, standing at the frame last read. */
const phys2d_world *live_world(const FrameSource *source);

#endif
