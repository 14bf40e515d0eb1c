#include "base/escape.h"

#include "base/utf8.h"

#include <string.h>

/* C0, DEL and C1, where U+009B does what ESC [ does. */
static bool is_control(uint32_t code) { return code < ' ' || (code >= 0x7F && code <= 0x9F); }

static uint32_t first_character(const char *string) { return utf8_next(&string); }

void escape_json(Text *text, const char *string) {
    text_char(text, '"');
    for (const char *at = string; *at;) {
        if (*at == '"' || *at == '\\') text_char(text, '\\');
        if (*at == '\n') {
            text_add(text, "\\n");
            at++;
        } else if (utf8_length(at) && (is_control(first_character(at)) || *at == '<')) {
            text_printf(text, "\\u%04x", (unsigned)utf8_next(&at));
        } else {
            utf8_copy(text, &at);
        }
    }
    text_char(text, '"');
}

/* Apostrophes are looked through, so that a name such as '=1 gains one too and reads back whole. */
static bool is_formula(const char *string) {
    char first = string[strspn(string, "'")];
    return first != '\0' && strchr("=+-@\t\r", first);
}

void escape_csv(Text *text, const char *string) {
    bool quoted = strpbrk(string, ",\"\r\n") != NULL;
    if (quoted) text_char(text, '"');
    if (is_formula(string)) text_char(text, '\'');
    for (const char *at = string; *at; at++) {
        if (*at == '"') text_char(text, '"');
        text_char(text, *at);
    }
    if (quoted) text_char(text, '"');
}

const char *unescape_formula(const char *field) {
    return field[0] == '\'' && is_formula(field) ? field + 1 : field;
}

static const char *xml_substitute(uint32_t character) {
    switch (character) {
    case '&': return "&amp;";
    case '<': return "&lt;";
    case '>': return "&gt;";
    case '"': return "&quot;";
    case '\'': return "&#39;";
    case '\n':
    case '\t': return NULL;
    /* XML has no way to write these. */
    case 0xFFFE:
    case 0xFFFF: return "\uFFFD";
    default: return is_control(character) ? "\uFFFD" : NULL;
    }
}

void escape_xml(Text *text, const char *string) {
    for (const char *at = string; *at;) {
        const char *substitute = utf8_length(at) ? xml_substitute(first_character(at)) : NULL;
        if (substitute) {
            text_add(text, substitute);
            (void)utf8_next(&at);
        } else {
            utf8_copy(text, &at);
        }
    }
}

void escape_shell(Text *text, const char *string) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                "0123456789_-+=/.,:@%";
    if (string[0] != '\0' && string[strspn(string, plain)] == '\0') {
        text_add(text, string);
        return;
    }
    text_char(text, '\'');
    for (const char *at = string; *at;) {
        const char *start = at;
        if (*at == '\'') text_add(text, "'\\'");
        if (!is_control(utf8_next(&at))) {
            text_append(text, start, (size_t)(at - start));
            continue;
        }
        text_add(text, "'$'");
        for (; start < at; start++) text_printf(text, "\\%03o", (unsigned char)*start);
        text_add(text, "''");
    }
    text_char(text, '\'');
}

void escape_shell_path(Text *text, const char *path) {
    if (path[0] == '-' && path[1] != '\0') text_add(text, "./");
    escape_shell(text, path);
}

void escape_shell_option(Text *text, const char *name, const char *value) {
    text_printf(text, " --%s%c", name, strncmp(value, "--", 2) == 0 ? '=' : ' ');
    escape_shell(text, value);
}

static void escape_controls(Text *text, const char *string, char kept) {
    for (const char *at = string; *at;) {
        const char *start = at;
        uint32_t code = utf8_next(&at);
        if (utf8_length(start) == 0)
            for (; start < at; start++) text_printf(text, "\\x%02x", (unsigned char)*start);
        else if (is_control(code) && *start != kept)
            text_printf(text, "\\x%02x", (unsigned)code);
        else
            text_append(text, start, (size_t)(at - start));
    }
}

void escape_terminal(Text *text, const char *string) { escape_controls(text, string, '\0'); }

void escape_terminal_lines(Text *text, const char *lines) { escape_controls(text, lines, '\n'); }
