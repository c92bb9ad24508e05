/* Values in JSON that is safe inside a page's script element too. */
#pragma once
#include <stdio.h>

/* A byte that is no part of valid UTF-8 becomes the replacement character. */
void ods_write_json_text(FILE *out, const char *text);

/* With so many significant digits, or null if it is not finite. */
void ods_write_json_number(FILE *out, double value, int digits);
