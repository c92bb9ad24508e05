#include "json.h"

#include "../base/platform.h"

#include <math.h>
#include <string.h>

/* The bytes of the character that starts here, or 0 if it is not valid. */
static size_t length_of_character(const unsigned char *text)
{
    static const unsigned least[] = {0, 0, 0x80, 0x800, 0x10000};
    if (text[0] < 0x80) return 1;
    size_t length = text[0] < 0xc0 ? 0 : text[0] < 0xe0 ? 2 : text[0] < 0xf0 ? 3 : text[0] < 0xf8 ? 4 : 0;
    unsigned code = text[0] & (0x7fu >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80) return 0;
        code = code << 6 | (text[i] & 0x3fu);
    }
    return code < least[length] || code > 0x10ffff || (code >= 0xd800 && code < 0xe000) ? 0 : length;
}

void ods_write_json_text(FILE *out, const char *text)
{
    fputc('"', out);
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        size_t length = length_of_character(at);
        if (length == 0) fputs("\\ufffd", out);
        else if (*at < ' ' || strchr("\"\\<", *at)) fprintf(out, "\\u%04x", *at);
        else fwrite(at, 1, length, out);
        at += length ? length : 1;
    }
    fputc('"', out);
}

void ods_write_json_number(FILE *out, double value, int digits)
{
    if (isfinite(value)) fprintf(out, "%.*g", digits, value);
    else fputs("null", out);
}
