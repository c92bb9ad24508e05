#include "common/table.h"
#include "compare/json.h"

#include <math.h>
#include <string.h>

/* Negative for a label, which printf then aligns left. */
static int width_of(const Column *column)
{
    int heading = (int)strlen(column->heading);
    return column->decimals == LABEL ? -(heading > 15 ? heading : 15) : heading > 7 ? heading : 7;
}

Table table_begin(FILE *out, bool json, const Column *columns)
{
    for (const Column *column = columns; !json && column->key; column++)
        fprintf(out, "%*s%s", width_of(column), column->heading, column[1].key ? "  " : "\n");
    if (json) fputc('[', out);
    return (Table){out, json, columns, 0};
}

static void print_cell(const Table *table, const Column *column, const char *label, double value)
{
    if (table->json) {
        fprintf(table->out, "\"%s\": ", column->key);
        if (label) fprintf(table->out, "\"%s\"", label);
        else ods_write_json_number(table->out, value, 10);
    } else if (label || !isfinite(value)) {
        fprintf(table->out, "%*s", width_of(column), label ? label : "-");
    } else {
        fprintf(table->out, "%*.*f", width_of(column), column->decimals, value);
    }
}

void table_row(Table *table, const char *const *labels, const double *values)
{
    if (table->json) fputs(table->rows ? ",\n  {" : "\n  {", table->out);
    for (const Column *column = table->columns; column->key; column++) {
        if (column->decimals == LABEL) print_cell(table, column, *labels++, 0);
        else print_cell(table, column, NULL, *values++);
        if (column[1].key) fputs(table->json ? ", " : "  ", table->out);
    }
    fputc(table->json ? '}' : '\n', table->out);
    fflush(table->out);
    table->rows++;
}

void table_end(const Table *table) { fputs(table->json ? "\n]" : "\n", table->out); }
