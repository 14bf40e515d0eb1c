#include "base/terminal.h"

#include "base/array.h"
#include "base/utf8.h"

#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { USUAL_WIDTH = 80 };

bool terminal_attached(StandardStream stream) { return isatty((int)stream) == 1; }

bool terminal_colour(StandardStream stream) {
    const char *no_colour = getenv("NO_COLOR"), *kind = getenv("TERM");
    if (no_colour && no_colour[0] != '\0') return false;
    return !(kind && strcmp(kind, "dumb") == 0) && terminal_attached(stream);
}

int terminal_width(StandardStream stream) {
    struct winsize size;
    bool known = ioctl((int)stream, TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
    return known ? size.ws_col : USUAL_WIDTH;
}

void text_styled(Text *text, bool colour, Style style, const char *format, ...) {
    static const char *const codes[] = {
        [STYLE_BOLD] = "\033[1m",   [STYLE_DIM] = "\033[2m",      [STYLE_GOOD] = "\033[32m",
        [STYLE_BAD] = "\033[1;31m", [STYLE_WARNING] = "\033[33m",
    };
    bool styled = colour && style != STYLE_PLAIN;
    if (styled) text_add(text, codes[style]);
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(text, format, arguments);
    va_end(arguments);
    if (styled) text_add(text, "\033[0m");
}

/* wcwidth needs a locale, so these are the main blocks of combining and of wide characters. */
static size_t character_width(uint32_t code) {
    static const struct {
        uint32_t first, last;
        size_t width;
    } blocks[] = {
        {0x0300, 0x036F, 0}, {0x1100, 0x115F, 2},   {0x200B, 0x200F, 0},   {0x2E80, 0xA4CF, 2},
        {0xAC00, 0xD7A3, 2}, {0xF900, 0xFAFF, 2},   {0xFE00, 0xFE0F, 0},   {0xFF00, 0xFF60, 2},
        {0xFFE0, 0xFFE6, 2}, {0x1F300, 0x1FAFF, 2}, {0x20000, 0x3FFFD, 2},
    };
    for (size_t i = 0; i < COUNT_OF(blocks) && code >= blocks[i].first; i++) {
        if (code <= blocks[i].last) return blocks[i].width;
    }
    return 1;
}

size_t display_width(const char *string, size_t length) {
    size_t width = 0;
    bool in_colour_code = false;
    for (const char *at = string; at < string + length;) {
        uint32_t code = utf8_next(&at);
        if (code == '\033' || in_colour_code) {
            in_colour_code = code != 'm';
        } else {
            width += character_width(code);
        }
    }
    return width;
}

void text_wrap(Text *text, const char *words, size_t indent, size_t width) {
    size_t column = indent;
    while (*words != '\0') {
        size_t length = strcspn(words, " \n");
        size_t columns = display_width(words, length);
        if (column > indent && column + 1 + columns > width) {
            text_char(text, '\n');
            text_repeat(text, " ", indent);
            column = indent;
        } else if (column > indent) {
            text_char(text, ' ');
            column++;
        }
        text_append(text, words, length);
        column += columns;
        words += length;
        if (*words == '\n') {
            text_add(text, "\n\n");
            column = indent;
        }
        words += strspn(words, " \n");
    }
    text_char(text, '\n');
}
