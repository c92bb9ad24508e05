#pragma once
#include <stdio.h>

/* Writes a paragraph for a terminal. Its lines but the first are indented. */
void ods_write_wrapped(FILE *out, const char *lead, const char *text, int indent);
