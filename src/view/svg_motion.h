/* SMIL animation, which plays wherever an SVG is shown as an image, with no script. */
#ifndef VIEW_SVG_MOTION_H
#define VIEW_SVG_MOTION_H

#include "base/array.h"
#include "base/text.h"

enum { KEY_WIDTH = 6 };

typedef struct {
    double time; /* as a share of the loop */
    double values[KEY_WIDTH];
    bool kept;
} Key;

/* One attribute over time. Each key has `width` values; times rise. */
typedef struct {
    ARRAY(Key) keys;
    int width, decimals;
    double tolerance; /* keys that a straight line passes this closely are left out */
    double seconds;   /* of the loop */
} Motion;

/* Adds the values of the first key, which is what a viewer that cannot animate shows. */
void motion_add_start(Text *svg, const Motion *motion);

/* Each adds an element that starts with `opening`, unless nothing changes. The first moves evenly
 * from key to key, and the second jumps. */
void motion_add_smooth(Text *svg, Motion *motion, const char *opening);
void motion_add_steps(Text *svg, Motion *motion, const char *opening);

#endif
