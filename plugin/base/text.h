/* Building a line of text in pieces. */
#pragma once
#include "platform.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Adds to the text in a buffer, as far as there is room. */
PRINTF_LIKE(3, 4) static inline void append_text(char *text, size_t room, const char *format, ...)
{
    size_t used = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text + used, room - used, format, arguments); /* NOLINT(clang-analyzer-valist.Uninitialized) */
    va_end(arguments);
}
