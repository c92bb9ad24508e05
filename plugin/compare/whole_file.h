/* A file that a tool writes at the end of a long run. One that exists keeps its contents until the new ones are whole.
 */
#pragma once
#include <stdbool.h>
#include <stdio.h>

typedef struct {
    const char *name;
    int stream; /* a device or a pipe, which is written in place; or -1 */
} WholeFile;

/* Both fail with errno set. The first is for the start of the run, and changes no file. */
bool ods_reserve_file(WholeFile *file, const char *name);
bool ods_write_file(const WholeFile *file, void (*write_to)(FILE *out, const void *data), const void *data);

/* If we were started with stderr closed, a new file could take its number and get our messages. */
int ods_above_standard_files(int file);
