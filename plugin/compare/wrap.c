#include "wrap.h"

#include <string.h>

enum { LINE_WIDTH = 100 };

void ods_write_wrapped(FILE *out, const char *lead, const char *text, int indent)
{
    fputs(lead, out);
    for (int column = (int)strlen(lead); *text;) {
        int length = (int)strcspn(text, " ");
        if (column + 1 + length > LINE_WIDTH) column = fprintf(out, "\n%*s", indent - 1, "") - 1;
        column += fprintf(out, " %.*s", length, text);
        text += length + (text[length] == ' ');
    }
    fputc('\n', out);
}
