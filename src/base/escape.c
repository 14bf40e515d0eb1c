#include "base/escape.h"

#include "base/utf8.h"

#include <string.h>

static bool is_control(char character) {
    return (unsigned char)character < ' ' || character == '\x7f';
}

void escape_json(Text *text, const char *string) {
    text_char(text, '"');
    for (const char *at = string; *at;) {
        if (*at == '"' || *at == '\\') text_char(text, '\\');
        if (*at == '\n') {
            text_add(text, "\\n");
            at++;
        } else if (is_control(*at) || *at == '<') {
            text_printf(text, "\\u%04x", (unsigned)*at++);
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

static const char *xml_substitute(char character) {
    switch (character) {
    case '&': return "&amp;";
    case '<': return "&lt;";
    case '>': return "&gt;";
    case '"': return "&quot;";
    case '\'': return "&#39;";
    case '\n':
    case '\t': return NULL;
    default: return is_control(character) ? "\uFFFD" : NULL; /* XML has no way to write these */
    }
}

void escape_xml(Text *text, const char *string) {
    for (const char *at = string; *at;) {
        const char *substitute = xml_substitute(*at);
        if (substitute) {
            text_add(text, substitute);
            at++;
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
    for (const char *at = string; *at; at++) {
        if (*at == '\'') text_add(text, "'\\'");
        text_char(text, *at);
    }
    text_char(text, '\'');
}

void escape_terminal(Text *text, const char *string) {
    for (const char *at = string; *at; at++) {
        if (is_control(*at)) {
            text_printf(text, "\\x%02x", (unsigned)*at);
        } else {
            text_char(text, *at);
        }
    }
}
