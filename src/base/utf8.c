#include "base/utf8.h"

size_t utf8_length(const char *text) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    unsigned char lead = (unsigned char)*text;
    if (lead < 0xC0 || lead >= 0xF8) return lead < 0x80;
    size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    const char *end = text;
    uint32_t code = utf8_next(&end);
    bool is_half = code >= 0xD800 && code < 0xE000;
    return end == text + length && code >= least[length] && code <= 0x10FFFF && !is_half ? length
                                                                                         : 0;
}

const char *utf8_advice(const char *name) {
    while (*name && utf8_length(name) > 0) name += utf8_length(name);
    return *name ? "; the name is not UTF-8, so save the file as UTF-8" : "";
}

void utf8_copy(Text *text, const char **at) {
    size_t length = utf8_length(*at);
    if (length == 0) text_add(text, "\uFFFD");
    text_append(text, *at, length);
    (void)utf8_next(at);
}
