/* What the terminal can do, and colour. */
#ifndef BASE_TERMINAL_H
#define BASE_TERMINAL_H

#include "base/text.h"

typedef enum { STANDARD_OUTPUT = 1, STANDARD_ERROR = 2 } StandardStream;
typedef enum { STYLE_PLAIN, STYLE_BOLD, STYLE_DIM, STYLE_GOOD, STYLE_BAD, STYLE_WARNING } Style;

bool terminal_attached(StandardStream stream);
bool terminal_colour(StandardStream stream); /* attached, not dumb, and NO_COLOR is not set */
int terminal_width(StandardStream stream);   /* 80 if there is no terminal */

/* Adds formatted text, in `style` if `colour`. */
void text_styled(Text *text, bool colour, Style style, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/* The columns that UTF-8 text takes, colour codes aside. */
size_t display_width(const char *string, size_t length);

/* Adds lines of at most `width` columns, going on from column `indent`, where the caller has left
 * the line. A newline in `words` starts a paragraph. */
void text_wrap(Text *text, const char *words, size_t indent, size_t width);

#endif
