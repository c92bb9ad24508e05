/* The frame of a page that needs no other file. Between the two calls goes one JSON value, which the script finds as
 * `data`. The build turns the files in web/ into such arrays. */
#pragma once
#include <stdio.h>

void ods_begin_page(FILE *out, const unsigned char *markup);
void ods_end_page(FILE *out, const unsigned char *script);
