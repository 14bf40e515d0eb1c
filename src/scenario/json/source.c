#include "scenario/json/source.h"

#include "base/array.h"
#include "base/input.h"
#include "base/utf8.h"

#include <stdint.h>
#include <string.h>
#include <sys/stat.h>

#define MAX_BYTES ((size_t)JSON_MAX_MEGABYTES << 20)

static bool fail_too_large(const Source *source, Failure *failure) {
    return fail(failure, "%s: the file is larger than the limit of %d MiB", source->path,
                JSON_MAX_MEGABYTES);
}

bool source_read(Source *source, const char *path, Failure *failure) {
    struct stat status;
    size_t size = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? (size_t)status.st_size : 0;
    if (size > MAX_BYTES) return fail_too_large(source, failure);
    Text text = {0};
    bool complete = text_reserve(&text, size + 1)
                        ? input_read_all(path, MAX_BYTES, &text, failure)
                        : fail(failure, "%s: out of memory", source->path);
    source->text = text.data;
    source->length = text.length;
    if (complete) source->text[source->length] = '\0';
    return complete;
}

bool source_copy(Source *source, const char *text, size_t length, Failure *failure) {
    if (length > MAX_BYTES) return fail_too_large(source, failure);
    Text copy = {0};
    if (!text_reserve(&copy, length + 1)) return fail_out_of_memory(failure);
    source->text = copy.data;
    if (length > 0) memcpy(source->text, text, length);
    source->text[length] = '\0';
    source->length = length;
    return true;
}

void source_free(Source *source) { array_release(&source->text); }

static bool is_continuation(char byte) { return ((unsigned char)byte & 0xC0) == 0x80; }

bool source_fail(const Source *source, size_t offset, const char *message, Failure *failure) {
    size_t line = 1, start = 0, column = 1;
    for (size_t i = 0; i < offset; i++) {
        char byte = source->text[i];
        if (byte == '\n' || (byte == '\r' && source->text[i + 1] != '\n')) {
            line++;
            start = i + 1;
        }
    }
    for (size_t i = start; i < offset; i++) column += !is_continuation(source->text[i]);
    return fail(failure, "%s:%zu:%zu: %s", source->path, line, column, message);
}

/* ---- Encodings ---- */

static bool convert_utf16(Source *source, bool big_endian, Failure *failure) {
    Text converted = {0};
    size_t used = utf8_add_utf16(&converted, source->text, source->length, big_endian);
    bool whole = used == source->length;
    source_free(source);
    source->text = converted.data;
    source->length = converted.length;
    if (converted.failed) return fail_out_of_memory(failure);
    return whole || fail(failure, "%s: the file looks like UTF-16, but is cut short", source->path);
}

/* JSON starts with an ASCII character, so a zero byte gives UTF-16 away even with no mark. */
static bool decode(Source *source, Failure *failure) {
    if (source->length < 2) return true;
    uint32_t first = (uint32_t)(unsigned char)source->text[0] << 8 | (unsigned char)source->text[1];
    bool big_endian = first == 0xFEFF || source->text[0] == 0;
    bool little_endian = first == 0xFFFE || source->text[1] == 0;
    return big_endian == little_endian || convert_utf16(source, big_endian, failure);
}

/* ---- Cleaning ---- */

typedef struct {
    char *at;
    const char *fault; /* what is wrong with the text at `at` */
    char *comma;       /* the last token, if it was a comma after a value */
    bool after_value;
    int depth;
} Cleaner;

static const char *escape_fault(const char *escape) {
    if (escape[1] != 'u') {
        bool known = escape[1] != '\0' && strchr("\"\\/bfnrt", escape[1]);
        return known ? NULL : "unknown escape; write \\\\ for a backslash";
    }
    for (int i = 2; i < 6; i++)
        if (escape[i] == '\0' || !strchr("0123456789abcdefABCDEF", escape[i]))
            return "\\u needs four hexadecimal digits";
    return strncmp(escape + 2, "0000", 4) == 0 ? "text may not hold \\u0000" : NULL;
}

static void pass_string(Cleaner *cleaner) {
    char *at = cleaner->at + 1;
    while (*at != '"') {
        unsigned char byte = (unsigned char)*at;
        size_t length = 1;
        if (byte == '\\') {
            cleaner->fault = escape_fault(at);
            length = cleaner->fault ? 0 : 2;
        } else if (byte >= 0x80) {
            length = utf8_length(at);
            if (length == 0) cleaner->fault = "this text is not UTF-8; save the file as UTF-8";
        } else if (byte == '\n' || byte == '\r' || byte == '\0') {
            cleaner->fault = "this text has no closing quote on its line";
            return;
        }
        if (length == 0) break;
        at += length;
    }
    cleaner->at = cleaner->fault ? at : at + 1;
}

static void blank(Cleaner *cleaner, const char *end) {
    for (; cleaner->at < end; cleaner->at++)
        if (*cleaner->at != '\n' && *cleaner->at != '\r') *cleaner->at = ' ';
}

/* Blanks a comment, a byte order mark or a no-break space, if one starts here. */
static bool pass_blank(Cleaner *cleaner) {
    const char *at = cleaner->at;
    if (at[0] == '#' || strncmp(at, "//", 2) == 0) {
        blank(cleaner, at + strcspn(at, "\r\n"));
    } else if (strncmp(at, "/*", 2) == 0) {
        const char *end = strstr(at + 2, "*/");
        if (end) blank(cleaner, end + 2);
        if (!end) cleaner->fault = "this comment is never closed with */";
    } else if (strncmp(at, "\xEF\xBB\xBF", 3) == 0 || strncmp(at, "\xC2\xA0", 2) == 0) {
        blank(cleaner, at + utf8_length(at));
    } else {
        return false;
    }
    return true;
}

static void pass_token(Cleaner *cleaner) {
    char byte = *cleaner->at, *comma = NULL;
    bool ends_value = true;
    if (byte == '"') {
        pass_string(cleaner);
    } else if (byte == '{' || byte == '[') {
        ends_value = false;
        if (++cleaner->depth > JSON_MAX_DEPTH)
            cleaner->fault = "lists and objects are nested deeper than the limit of 64";
        else
            cleaner->at++;
    } else if (byte == '}' || byte == ']') {
        if (cleaner->comma) *cleaner->comma = ' ';
        cleaner->depth--;
        cleaner->at++;
    } else if (byte == ',' || byte == ':') {
        ends_value = false;
        if (byte == ',' && cleaner->after_value) comma = cleaner->at;
        cleaner->at++;
    } else {
        if (byte >= 'A' && byte <= 'Z') *cleaner->at = (char)(byte - 'A' + 'a');
        do cleaner->at++;
        while (*cleaner->at >= '0' && *cleaner->at <= '9');
    }
    cleaner->comma = comma;
    cleaner->after_value = ends_value;
}

bool source_clean(Source *source, Failure *failure) {
    if (!decode(source, failure)) return false;
    Cleaner cleaner = {.at = source->text};
    while (*cleaner.at != '\0' && !cleaner.fault) {
        unsigned char byte = (unsigned char)*cleaner.at;
        if (byte <= ' ')
            cleaner.at++;
        else if (!((byte == '/' || byte == '#' || byte >= 0x80) && pass_blank(&cleaner)))
            pass_token(&cleaner);
    }
    size_t offset = (size_t)(cleaner.at - source->text);
    if (!cleaner.fault && offset < source->length)
        cleaner.fault = "a zero byte; the file must be text, in UTF-8 or UTF-16";
    return !cleaner.fault || source_fail(source, offset, cleaner.fault, failure);
}
