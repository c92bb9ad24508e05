#include "page.h"

extern const unsigned char ODS_PAGE_STYLE[], ODS_PAGE_SCRIPT[];

void ods_begin_page(FILE *out, const unsigned char *markup)
{
    fprintf(out,
            "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
            "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
            "<link rel=\"icon\" href=\"data:,\">\n<style>\n%s</style>\n%s"
            "<script type=\"application/json\" id=\"data\">\n",
            ODS_PAGE_STYLE, markup);
}

void ods_end_page(FILE *out, const unsigned char *script)
{
    fprintf(out, "\n</script>\n<script>\n%s%s</script>\n", ODS_PAGE_SCRIPT, script);
}
