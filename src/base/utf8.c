#include "base/utf8.h"

enum { REPLACEMENT_CHARACTER = 0xFFFD };

void utf8_add(Text *text, uint32_t code) {
    static const uint32_t leads[] = {0, 0xC0, 0xE0, 0xF0};
    if (code > 0x10FFFF || (code >= 0xD800 && code < 0xE000)) code = REPLACEMENT_CHARACTER;
    size_t following = (size_t)(code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    char bytes[4];
    for (size_t i = following; i > 0; i--, code >>= 6) bytes[i] = (char)(0x80 | (code & 0x3F));
    bytes[0] = (char)(leads[following] | code);
    text_append(text, bytes, following + 1);
}

uint32_t utf16_join(uint32_t first, uint32_t second) {
    if (second >> 10 != 0xDC00 >> 10) return REPLACEMENT_CHARACTER;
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
