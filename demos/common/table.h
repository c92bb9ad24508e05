/* Rows of results, printed as an aligned table or as a JSON array of objects. */
#pragma once
#include <stdbool.h>
#include <stdio.h>

typedef struct {
    const char *key;     /* in JSON; these are public */
    const char *heading; /* in the table */
    int decimals;        /* or LABEL, for a column of text */
} Column;

enum { LABEL = -1 };

typedef struct {
    FILE *out;
    bool json;
    const Column *columns; /* labels first; ends with a null key */
    int rows;
} Table;

Table table_begin(FILE *out, bool json, const Column *columns);

/* NaN stands for "not measured". */
void table_row(Table *table, const char *const *labels, const double *values);
void table_end(const Table *table);
