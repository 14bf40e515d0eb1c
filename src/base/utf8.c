#include "base/utf8.h"

void utf8_add(Text *text, uint32_t code) {
    static const uint32_t leads[] = {0, 0xC0, 0xE0, 0xF0};
    size_t following = (size_t)(code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    char bytes[4];
    for (size_t i = following; i > 0; i--, code >>= 6) bytes[i] = (char)(0x80 | (code & 0x3F));
    bytes[0] = (char)(leads[following] | code);
    text_append(text, bytes, following + 1);
}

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

void utf8_copy(Text *text, const char **at) {
    size_t length = utf8_length(*at);
    if (length == 0) text_add(text, "\uFFFD");
    text_append(text, *at, length);
    (void)utf8_next(at);
}

uint32_t utf16_join(uint32_t first, uint32_t second) {
    if (second >> 10 != 0xDC00 >> 10) return first;
    return 0x10000 + ((first & 0x3FF) << 10 | (second & 0x3FF));
}

static uint32_t unit_at(const char *bytes, bool big_endian) {
    return (uint32_t)(unsigned char)bytes[!big_endian] << 8 | (unsigned char)bytes[big_endian];
}

size_t utf8_add_utf16(Text *text, const char *bytes, size_t length, bool big_endian) {
    size_t used = 0;
    while (used + 2 <= length) {
        uint32_t code = unit_at(bytes + used, big_endian);
        bool paired = utf16_starts_pair(code);
        if (paired && used + 4 > length) break;
        utf8_add(text, paired ? utf16_join(code, unit_at(bytes + used + 2, big_endian)) : code);
        used += paired ? 4 : 2;
    }
    return used;
}
